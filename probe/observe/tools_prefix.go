package observe

import (
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// targets holds the AdCP tasks that a gateway lists under each prefix. Those with none are under "".
type targets map[string][]string

func targetsOf(tools []*Tool) targets {
	found := targets{}
	for _, tool := range tools {
		if prefix, task := adcp.SplitToolName(tool.Name); adcp.IsTask(task) {
			found[prefix] = append(found[prefix], task)
		}
	}
	for prefix, tasks := range found {
		// One name that happens to end like a task is no sign of a gateway, unless its separator is.
		if prefix != "" && len(tasks) == 1 && !strings.HasSuffix(prefix, "__") && tasks[0] != adcp.GetCapabilities {
			delete(found, prefix)
		}
	}
	return found
}

func (t targets) prefixes(matches func(prefix string) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(prefix string) bool { return !matches(prefix) })
}

func (t targets) has(prefix, task string) bool { return slices.Contains(t[prefix], task) }

func (t targets) isAgent(prefix string) bool { return t.has(prefix, adcp.GetCapabilities) }

func (t targets) isSeller(prefix string) bool {
	return t.has(prefix, adcp.GetProducts) || t.has(prefix, adcp.ListProducts) && (prefix == "" || t.isAgent(prefix))
}

// candidates returns the prefixes of the agents that may be meant: the one that the tenant
// names, else the address's own, else the sellers, else the other AdCP agents.
func (t targets) candidates(tenant string) []string {
	named := t.prefixes(func(prefix string) bool {
		return (t.isSeller(prefix) || t.isAgent(prefix)) && adcp.NamesPrefix(tenant, prefix)
	})
	sellers := t.prefixes(t.isSeller)
	switch {
	case len(named) > 0:
		return named
	case t.isSeller(""), t.isAgent(""):
		return []string{""}
	case len(sellers) > 0:
		return sellers
	}
	return t.prefixes(t.isAgent)
}

// removePrefix reads the list of a gateway, which puts the name of each server behind it
// before that server's tools. Only one AdCP agent's tools are kept, under their own names.
func (s *Toolset) removePrefix() {
	if !s.Seen {
		return
	}
	listed := targetsOf(s.Tools)
	switch prefixes := listed.candidates(s.Place.In.Call().Caller().Tenant); len(prefixes) {
	case 0:
		s.noteRenamedTasks()
	case 1:
		s.Prefix = prefixes[0]
		if s.Prefix != "" {
			s.Tools = toolsUnder(s.Prefix, s.Tools)
		}
		s.noteStrayTasks(listed)
	default:
		s.doubt(evidence.FaultSeveral, wording.Say("their tools start with %s", wording.List(prefixes, 10)))
	}
}

// noteStrayTasks looks for a task that the agent lacks, and that is listed apart from any
// agent. It may be this one's or another's, so it is neither counted nor missing.
func (s *Toolset) noteStrayTasks(listed targets) {
	isNoAgent := func(prefix string) bool { return !listed.isSeller(prefix) && !listed.isAgent(prefix) }
	for _, prefix := range listed.prefixes(isNoAgent) {
		for _, task := range listed[prefix] {
			if task != adcp.ListProducts && !s.Has(task) {
				s.doubt(evidence.FaultRenamed, wording.Say("%s is listed apart from its other tools", prefix+task))
				return
			}
		}
	}
}

// noteRenamedTasks recognises an AdCP agent whose tools have more than a prefix added.
func (s *Toolset) noteRenamedTasks() {
	for _, tool := range s.Tools {
		if strings.Contains(lenient.Fold(tool.Name), lenient.Fold(adcp.GetCapabilities)) {
			s.doubt(evidence.FaultRenamed, wording.Say("%s is listed as %s", adcp.GetCapabilities, tool.Name))
			return
		}
	}
}

// doubt says why a tool that is not in the list may still be there.
func (s *Toolset) doubt(kind evidence.FaultKind, cause wording.Message) {
	s.Complete = false
	s.Fault = &evidence.Fault{Kind: kind, Cause: cause, Place: s.Place}
}

// Unusable reports whether the names in the list leave no catalogue that could be asked for.
func (s *Toolset) Unusable() bool {
	hasCatalogue := s.Has(adcp.GetProducts) || s.Has(adcp.ListProducts)
	return s.Fault.Is(evidence.FaultSeveral, evidence.FaultRenamed) && !hasCatalogue
}

// OtherSellers returns the prefixes of the sellers that are listed beside an address's own agent.
func (s *Toolset) OtherSellers() []string {
	listed := targetsOf(s.Tools)
	return listed.prefixes(func(prefix string) bool { return prefix != "" && listed.isSeller(prefix) })
}

// ownCalls leaves out the tasks that went to any other agent behind the same gateway.
func (s *Toolset) ownCalls(calls []*evidence.Call) []*evidence.Call {
	if s.Prefix == "" && len(s.OtherSellers()) == 0 {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(c *evidence.Call) bool {
		return c.Method == evidence.MethodCallTool && c.Prefix != s.Prefix
	})
}

func toolsUnder(prefix string, tools []*Tool) []*Tool {
	var kept []*Tool
	for _, tool := range tools {
		if name, ok := strings.CutPrefix(tool.Name, prefix); ok {
			renamed := *tool // the page that it came from is kept, and may be read again
			renamed.Name = name
			kept = append(kept, &renamed)
		}
	}
	return kept
}
