package observe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

// Toolset is an agent's list of tools, or over A2A its skills.
type Toolset struct {
	Seen     bool
	Complete bool // every page was read, so a tool that is not here is not listed
	Tools    []*Tool
	Prefix   string          // what a gateway lists before each name; Tools are named without it
	Fault    *evidence.Fault // why it was not seen, or not whole
	Place    evidence.Place
}

// Tool is one listed tool.
type Tool struct {
	Name        string
	ReadOnly    *bool // readOnlyHint
	Destructive bool  // destructiveHint is true
	Place       evidence.Place

	input      gjson.Result
	inputPlace evidence.Place
	schema     *Schema
}

// Schema reads the tool's input schema, once.
func (t *Tool) Schema() *Schema {
	if t.schema == nil {
		t.schema = readSchema(t.input, t.inputPlace)
	}
	return t.schema
}

// Input returns the input schema as JSON text.
func (t *Tool) Input() string { return t.input.Raw }

// Find returns the tool of that name, or nil.
func (s *Toolset) Find(name string) *Tool {
	for _, tool := range s.Tools {
		if tool.Name == name {
			return tool
		}
	}
	return nil
}

// Has reports whether the tool is listed.
func (s *Toolset) Has(name string) bool { return s.Find(name) != nil }

// Among returns those of the named tools that are listed.
func (s *Toolset) Among(names ...string) []*Tool {
	var tools []*Tool
	for _, name := range names {
		if tool := s.Find(name); tool != nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

// HidesWriteSchemas reports whether a tool that spends or changes shows no arguments.
func (s *Toolset) HidesWriteSchemas() bool {
	writes := s.Among(slices.Concat(adcp.CommittingTasks(), adcp.ChangingTasks())...)
	return slices.ContainsFunc(writes, func(t *Tool) bool { return t.Schema().Hidden() })
}

func (s *Toolset) describe() {
	list := make([]string, len(s.Tools))
	for i, tool := range s.Tools {
		list[i] = tool.Name
	}
	s.Place.Shows = "tools: " + strings.Join(list, ", ")
}
