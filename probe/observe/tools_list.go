package observe

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// toolPage is one reply to tools/list.
type toolPage struct {
	listed bool // it holds a list at all
	tools  []*Tool
	next   *string // the cursor of the next page
}

func readToolPage(c *evidence.Call) *toolPage {
	var list, next gjson.Result
	lenient.Pick(c.Result, lenient.Fields{"tools": &list, "nextCursor": &next})
	page := &toolPage{listed: list.IsArray()}
	if next.Type == gjson.String {
		page.next = &next.Str
	}
	lenient.Items(list, func(i int, item gjson.Result) bool {
		if tool := readTool(item, c.Place.At("/tools"+lenient.Index(i), "")); tool.Name != "" {
			page.tools = append(page.tools, tool)
		}
		return len(page.tools) <= maxTools
	})
	return page
}

func readTool(item gjson.Result, place evidence.Place) *Tool {
	var name, input, annotations gjson.Result
	lenient.Pick(item, lenient.Fields{"name": &name, "inputSchema": &input, "annotations": &annotations})
	return &Tool{
		Name:        lenient.Name(name),
		ReadOnly:    lenient.Flag(lenient.Get(annotations, "readOnlyHint")),
		Destructive: lenient.IsTrue(lenient.Get(annotations, "destructiveHint")),
		Place:       place.At("", strings.TrimSpace(lenient.Name(name)+" "+annotations.Raw)),
		input:       input,
		inputPlace:  place.At("/inputSchema", ""),
	}
}

// ReadToolset pages through tools/list. A probe fetches each page from the seller
// and a score finds it in the record, so both stop at the same point. The first
// cursor is nil; fetch returns nil for a page that was never asked for.
func ReadToolset(fetch func(cursor *string) *evidence.Call) Toolset {
	reader := toolReader{listed: map[string]bool{}}
	reader.Complete = reader.readPages(fetch)
	reader.describe()
	reader.removePrefix()
	return reader.Toolset
}

type toolReader struct {
	Toolset
	listed    map[string]bool
	entries   int // with repeats
	idlePages int // the pages in a row that added nothing
}

// readPages reports whether it reached the end. An empty cursor is a real page on
// some servers and the end on others, so it is tried, and may lead nowhere.
func (r *toolReader) readPages(fetch func(cursor *string) *evidence.Call) bool {
	var cursor *string
	asked := map[string]bool{}
	for range maxToolPages {
		mayBeEnd := cursor != nil && *cursor == ""
		c := fetch(cursor)
		if c == nil {
			return mayBeEnd
		}
		page := r.take(c)
		switch {
		case r.Fault != nil:
			return mayBeEnd && r.Fault.AboutTheRequest()
		case len(r.Tools) > maxTools:
			r.Tools = r.Tools[:maxTools]
			return false
		case page.next == nil:
			return true
		case asked[*page.next]:
			// After an empty cursor, some servers start again from their first page.
			return *page.next == "" || asked[""] && r.idlePages > 0
		case r.idlePages >= maxIdlePages || r.entries >= 2*maxTools:
			return false
		}
		cursor = page.next
		asked[*cursor] = true
	}
	return false
}

// take adds a page's new tools, or else sets the fault.
func (r *toolReader) take(c *evidence.Call) *toolPage {
	page := evidence.Reading(c, readToolPage)
	r.Fault = c.Fault
	if r.Fault == nil && !page.listed {
		r.Fault = c.NewFault(evidence.FaultMalformed, wording.Say("the reply holds no list of tools"))
	}
	if r.Fault != nil {
		return page
	}
	if !r.Seen {
		r.Seen = true
		r.Place = c.Place.At("/tools", "")
	}
	r.entries += len(page.tools)
	r.idlePages++
	for _, tool := range page.tools {
		if !r.listed[tool.Name] {
			r.listed[tool.Name] = true
			r.Tools = append(r.Tools, tool)
			r.idlePages = 0
		}
	}
	return page
}

// recordedToolset reads the tool list from recorded calls. Where the listing in a
// session hides a schema and a stateless one shows it, the latter is used.
func recordedToolset(calls []*evidence.Call) Toolset {
	var sessionPages, statelessPages recordedPages
	for _, c := range calls {
		switch {
		case c.Method != evidence.MethodListTools:
		case c.Stateless:
			statelessPages.add(c, c.Cursor())
		default:
			sessionPages.add(c, c.Cursor())
		}
	}
	set := ReadToolset(sessionPages.fetchTools)
	stateless := ReadToolset(statelessPages.fetchTools)
	if !set.Seen && (stateless.Seen || set.Fault == nil) {
		return stateless
	}
	for i, tool := range set.Tools {
		other := stateless.Find(tool.Name)
		if other != nil && tool.Schema().Hidden() && len(other.input.Raw) > len(tool.input.Raw) {
			set.Tools[i] = tool.withInputOf(other)
		}
	}
	return set
}

func (p *recordedPages) fetchTools(cursor *string) *evidence.Call {
	if cursor == nil {
		return p.first
	}
	return p.fetch(*cursor)
}

func (t *Tool) withInputOf(other *Tool) *Tool {
	shown := *t
	shown.input = other.input
	shown.inputPlace = other.inputPlace
	shown.schema = nil
	return &shown
}
