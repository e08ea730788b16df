package live

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
)

// Tool is what a seller's list shows against using one of its tools. A rung rests on the
// seller's best tool, and a request may call another.
type Tool struct {
	Missing bool
	// NoRevision reports that it shows its arguments, and revision is not among them.
	NoRevision bool
}

// Tool looks up a tool that makes or changes a buy.
func (s *Seller) Tool(name string) Tool {
	tool, listed := s.tools[name]
	tool.Missing = !listed && s.allTools
	return tool
}

func writeTools(listed observe.Toolset) map[string]Tool {
	tools := map[string]Tool{}
	for _, tool := range listed.Among(slices.Concat(adcp.CommittingTasks(), adcp.ChangingTasks())...) {
		schema := tool.Schema()
		tools[tool.Name] = Tool{NoRevision: !schema.Hidden() && !schema.Cut && !schema.Has("revision")}
	}
	return tools
}
