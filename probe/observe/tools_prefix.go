package observe

import (
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// removePrefix reads the list of a gateway, which puts the name of each server behind it
// before that server's tools. Only the AdCP agent's tools are kept, under their own names.
// If there are several such agents, nothing says which is meant.
func (s *Toolset) removePrefix() {
	if s.Has(adcp.GetProducts) || s.Has(adcp.ListProducts) || s.Has(adcp.GetCapabilities) {
		return
	}
	switch prefixes := s.agentPrefixes(); len(prefixes) {
	case 0:
	case 1:
		s.Prefix = prefixes[0]
		s.Tools = toolsUnder(s.Prefix, s.Tools)
	default:
		s.Complete = false
		s.Fault = &evidence.Fault{
			Kind:  evidence.FaultSeveral,
			Cause: wording.Say("their tools start with %s", wording.List(prefixes, 10)),
			Place: s.Place,
		}
	}
}

// agentPrefixes returns the prefixes of the sellers in the list or, if there is none, of
// the other AdCP agents.
func (s *Toolset) agentPrefixes() []string {
	tasks := map[string][]string{}
	for _, tool := range s.Tools {
		if prefix, task := adcp.SplitToolName(tool.Name); prefix != "" {
			tasks[prefix] = append(tasks[prefix], task)
		}
	}
	var sellers, others []string
	for _, prefix := range slices.Sorted(maps.Keys(tasks)) {
		has := func(task string) bool { return slices.Contains(tasks[prefix], task) }
		// One name that happens to end like a task is no sign of a gateway, unless its separator is.
		isGateway := len(tasks[prefix]) > 1 || strings.HasSuffix(prefix, "__")
		switch {
		case isGateway && has(adcp.GetProducts), has(adcp.ListProducts) && has(adcp.GetCapabilities):
			sellers = append(sellers, prefix)
		case has(adcp.GetCapabilities):
			others = append(others, prefix)
		}
	}
	if len(sellers) > 0 {
		return sellers
	}
	return others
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
