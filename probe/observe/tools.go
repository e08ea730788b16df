package observe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
)

// Toolset is an agent's list of tools, or over A2A its skills.
type Toolset struct {
	Seen     bool
	Complete bool // every page was read, so a tool that is not here is not listed
	Tools    []*Tool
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
	if i := slices.IndexFunc(s.Tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return s.Tools[i]
	}
	return nil
}

// Has reports whether the tool is listed.
func (s *Toolset) Has(name string) bool { return s.Find(name) != nil }

// Among returns those of the named tools that are listed.
func (s *Toolset) Among(names ...string) (tools []*Tool) {
	for _, name := range names {
		if tool := s.Find(name); tool != nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

// HidesWriteSchemas reports whether a tool that spends or changes shows no arguments.
func (s *Toolset) HidesWriteSchemas() bool {
	return slices.ContainsFunc(s.Among(slices.Concat(adcp.CommittingTools, adcp.ChangingTools)...), func(t *Tool) bool { return t.Schema().Hidden() })
}

type toolPage struct {
	tools []*Tool
	next  *string
	ok    bool
}

func toolPageOf(c *evidence.Call) *toolPage {
	if page, ok := c.Reading.(*toolPage); ok {
		return page
	}
	var list, next gjson.Result
	lenient.Pick(c.Result, lenient.Fields{"tools": &list, "nextCursor": &next})
	page := &toolPage{ok: list.IsArray()}
	c.Reading = page
	if next.Type == gjson.String {
		page.next = &next.Str
	}
	lenient.Items(list, func(i int, item gjson.Result) bool {
		var title, annotations gjson.Result
		tool := &Tool{}
		lenient.Pick(item, lenient.Fields{"name": &title, "inputSchema": &tool.input, "annotations": &annotations})
		if tool.Name = lenient.Name(title); tool.Name == "" {
			return true
		}
		if hint := lenient.Get(annotations, "readOnlyHint"); hint.IsBool() {
			tool.ReadOnly = new(hint.Bool())
		}
		tool.Destructive = lenient.IsTrue(lenient.Get(annotations, "destructiveHint"))
		tool.Place = c.Place.At("/tools/"+strconv.Itoa(i), strings.TrimSpace(tool.Name+" "+annotations.Raw))
		tool.inputPlace = tool.Place.At("/inputSchema", "")
		page.tools = append(page.tools, tool)
		return len(page.tools) <= MaxTools
	})
	return page
}

// ReadToolset pages through tools/list. A probe fetches each page from the seller
// and a score finds it in the record, so both stop at the same point. The first
// cursor is nil; fetch returns nil for a page that was never asked for.
func ReadToolset(fetch func(cursor *string) *evidence.Call) (set Toolset) {
	var cursor *string
	asked, listed := map[string]bool{}, map[string]bool{}
	for pages, idle, entries := 0, 0, 0; pages < MaxToolPages && idle < maxIdlePages && entries < 2*MaxTools; pages++ {
		// An empty cursor is a real page on some servers, and the end on others.
		set.Complete = cursor != nil && *cursor == ""
		c := fetch(cursor)
		if c == nil {
			break
		}
		if set.Fault = c.Fault; c.Fault == nil && !toolPageOf(c).ok {
			set.Fault = c.NewFault(evidence.FaultMalformed, "the reply holds no list of tools")
		}
		if set.Fault != nil {
			set.Complete = set.Complete && set.Fault.AboutTheRequest()
			break
		}
		if !set.Seen {
			set.Seen, set.Place = true, c.Place.At("/tools", "")
		}
		page := toolPageOf(c)
		idle, entries = idle+1, entries+len(page.tools)
		for _, tool := range page.tools {
			if !listed[tool.Name] {
				listed[tool.Name], set.Tools, idle = true, append(set.Tools, tool), 0
			}
		}
		if set.Complete = false; len(set.Tools) > MaxTools {
			set.Tools = set.Tools[:MaxTools]
			break
		}
		if cursor = page.next; cursor == nil || asked[*cursor] {
			set.Complete = cursor == nil || *cursor == "" || asked[""] && idle > 0
			break
		}
		asked[*cursor] = true
	}
	set.describe()
	return set
}

func (s *Toolset) describe() {
	list := make([]string, len(s.Tools))
	for i, tool := range s.Tools {
		list[i] = tool.Name
	}
	s.Place.Shows = "tools: " + strings.Join(list, ", ")
}

// recordedToolset reads the tool list from recorded calls. Where the first listing
// hides a schema and a stateless one shows it, the latter is used.
func recordedToolset(calls []*evidence.Call) Toolset {
	listing := func(stateless bool) Toolset {
		pages := pagesByCursor(calls, func(c *evidence.Call) (gjson.Result, bool) {
			return lenient.Get(c.Args, "cursor"), c.Method == evidence.MethodListTools && c.Stateless == stateless
		})
		return ReadToolset(func(cursor *string) *evidence.Call {
			if cursor == nil {
				return pages[""]
			}
			return pages["="+*cursor]
		})
	}
	set, again := listing(false), listing(true)
	if !set.Seen && (again.Seen || set.Fault == nil) {
		return again
	}
	for i, tool := range set.Tools {
		if other := again.Find(tool.Name); other != nil && tool.Schema().Hidden() && len(other.input.Raw) > len(tool.input.Raw) {
			shown := *tool
			shown.input, shown.inputPlace, shown.schema = other.input, other.inputPlace, nil
			set.Tools[i] = &shown
		}
	}
	return set
}

// pagesByCursor indexes the matching calls by "=" and their cursor, or by "" for
// the first page. Of several tries, the first that worked stands, else the last.
func pagesByCursor(calls []*evidence.Call, match func(*evidence.Call) (cursor gjson.Result, ok bool)) map[string]*evidence.Call {
	pages := map[string]*evidence.Call{}
	for _, c := range calls {
		cursor, ok := match(c)
		key := ""
		if cursor.Exists() {
			key = "=" + cursor.String()
		}
		if ok && (pages[key] == nil || pages[key].Fault != nil) {
			pages[key] = c
		}
	}
	return pages
}
