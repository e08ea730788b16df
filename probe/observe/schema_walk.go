package observe

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// A seller's schema is walked, never compiled, and the walk has a budget.
const (
	maxSchemaNodes = 2_000
	maxArguments   = 2_000
	maxDefinitions = 10_000 // members of an object that a ref passes through
	schemaRereads  = 16     // times its size that a walk may read
	schemaSlack    = 64 << 10
)

// schemaWalker follows the refs and alternatives within one document.
type schemaWalker struct {
	root      gjson.Result
	place     evidence.Place
	bytesLeft int
	indexes   map[string]map[string]gjson.Result // see children
}

func newSchemaWalker(root gjson.Result, place evidence.Place) *schemaWalker {
	return &schemaWalker{root: root, place: place, bytesLeft: schemaRereads*len(root.Raw) + schemaSlack}
}

// flatSchema is a schema with its refs and alternatives merged.
type flatSchema struct {
	Schema
	descriptions []string
	choices      []string
	items        []gjson.Result
	isObject     bool
	nodes        int
	followed     []string
}

func (w *schemaWalker) read(node gjson.Result, place evidence.Place) *flatSchema {
	flat := &flatSchema{Schema: Schema{Place: place, walker: w}}
	w.merge(flat, node, place, true)
	return flat
}

// merge adds a node to flat. Only a node that always applies can require or close.
func (w *schemaWalker) merge(flat *flatSchema, node gjson.Result, place evidence.Place, always bool) {
	flat.nodes++
	w.bytesLeft -= len(node.Raw)
	if flat.nodes > maxSchemaNodes || w.bytesLeft < 0 {
		flat.Cut = true
		return
	}
	lenient.Members(node, func(keyword string, value gjson.Result) {
		switch keyword {
		case "properties":
			flat.addArguments(value, place)
		case "$ref":
			w.follow(flat, value.Str, always)
		case "allOf", "anyOf", "oneOf":
			allApply := keyword == "allOf" || isNullable(value)
			lenient.Items(value, func(i int, branch gjson.Result) bool {
				w.merge(flat, branch, place.At("/"+keyword+lenient.Index(i), ""), always && allApply)
				return !flat.Cut
			})
		default:
			flat.note(keyword, value, always)
		}
	})
}

func (flat *flatSchema) addArguments(properties gjson.Result, holder evidence.Place) {
	lenient.Members(properties, func(name string, schema gjson.Result) {
		switch {
		case len(flat.Arguments) >= maxArguments:
			flat.Cut = true
		case schema.IsObject() && !forbids(schema), lenient.IsTrue(schema):
			argument := Argument{Name: wording.Clip(name, lenient.MaxName), schema: schema.Raw, holder: &holder}
			flat.Arguments = append(flat.Arguments, argument)
		}
	})
}

// note takes in a keyword that holds no further schema to merge.
func (flat *flatSchema) note(keyword string, value gjson.Result, always bool) {
	switch keyword {
	case "required":
		if always && len(flat.Required) < maxArguments {
			flat.Required = append(flat.Required, lenient.Names(value)...)
		}
	case "additionalProperties":
		flat.Closed = flat.Closed || always && value.Type == gjson.False
	case "$id":
		path := strings.TrimPrefix(value.Str, "https://adcontextprotocol.org")
		flat.FromSpec = flat.FromSpec || strings.HasPrefix(path, "/schemas/")
	case "description":
		flat.descriptions = append(flat.descriptions, value.Str)
	case "enum":
		flat.choices = lenient.Names(value)
	case "items":
		flat.items = append(flat.items, value)
	case "type":
		flat.isObject = flat.isObject || value.Str == "object" || slices.Contains(lenient.Names(value), "object")
	}
}

// A schema that allows no value, or only null, is short. Longer ones need not be read again to tell.
const (
	longestForbiddingSchema = 32
	longestNullSchema       = 64
)

// forbids recognises the ways to write that an argument takes no value.
func forbids(schema gjson.Result) bool {
	return len(schema.Raw) < longestForbiddingSchema && (lenient.Get(schema, "not").Raw == "{}" || isNull(schema))
}

func isNull(schema gjson.Result) bool {
	return len(schema.Raw) <= longestNullSchema && lenient.Get(schema, "type").Str == "null"
}

// isNullable reports whether alternatives are just one schema and perhaps null.
func isNullable(alternatives gjson.Result) bool {
	count := 0
	lenient.Items(alternatives, func(_ int, branch gjson.Result) bool {
		if !isNull(branch) {
			count++
		}
		return count < 2
	})
	return count == 1
}

// follow merges the target of a local ref, once.
func (w *schemaWalker) follow(flat *flatSchema, ref string, always bool) {
	if slices.Contains(flat.followed, ref) {
		return
	}
	flat.followed = append(flat.followed, ref)
	plain, _ := url.PathUnescape(ref)
	pointer, local := strings.CutPrefix(plain, "#")
	target := w.find(pointer)
	if !local || !target.Exists() {
		flat.Cut = true
		return
	}
	w.merge(flat, target, w.place.At(pointer, ""), always)
}

// find returns the node at a JSON pointer, if there is one.
func (w *schemaWalker) find(pointer string) gjson.Result {
	if len(pointer) > lenient.MaxMessage || pointer != "" && pointer[0] != '/' {
		return gjson.Result{}
	}
	node := w.root
	at := ""
	for _, step := range strings.Split(pointer, "/")[1:] {
		node = w.children(node, at)["/"+step]
		at += "/" + step
	}
	return node
}

// children indexes the node at a pointer by the next step, once, however many refs pass through it.
func (w *schemaWalker) children(node gjson.Result, pointer string) map[string]gjson.Result {
	if index, ok := w.indexes[pointer]; ok || w.bytesLeft < 0 {
		return index
	}
	w.bytesLeft -= len(node.Raw)
	index := map[string]gjson.Result{}
	lenient.Members(node, func(key string, value gjson.Result) {
		if len(index) < maxDefinitions {
			index[lenient.Step(key)] = value
		}
	})
	lenient.Items(node, func(i int, value gjson.Result) bool {
		index[lenient.Index(i)] = value
		return i < maxSchemaNodes
	})
	if w.indexes == nil {
		w.indexes = map[string]map[string]gjson.Result{}
	}
	w.indexes[pointer] = index
	return index
}
