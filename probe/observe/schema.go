package observe

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// A seller's schema is walked, never compiled, and the walk has a budget.
const (
	maxSchemaNodes = 2_000
	maxArguments   = 2_000
	schemaRereads  = 16 // times its size that a walk may read
)

// Schema is what an input schema says about an object's top-level arguments.
type Schema struct {
	Arguments []Argument
	Required  []string
	Closed    bool   // it refuses arguments that it does not declare
	Wrapper   string // the lone object in which the arguments are sent
	FromSpec  bool   // it is the specification's own schema
	Cut       bool   // part of it could not be followed, so it may declare more
	Place     evidence.Place

	walker *schemaWalker
}

// Argument is one declared argument.
type Argument struct {
	Name string

	schema string          // as JSON text
	holder *evidence.Place // the schema that declares it
}

// Place returns where the argument is declared.
func (a Argument) Place() evidence.Place {
	return a.holder.At("/properties"+lenient.Step(a.Name), a.schema)
}

func (s *Schema) flatten(a Argument) *flatSchema {
	return s.walker.read(gjson.Parse(a.schema), a.Place())
}

// Hidden reports whether the schema shows no properties at all.
func (s *Schema) Hidden() bool { return len(s.Arguments) == 0 }

// Find returns the argument of that name.
func (s *Schema) Find(name string) (Argument, bool) {
	if i := slices.IndexFunc(s.Arguments, func(a Argument) bool { return a.Name == name }); i >= 0 {
		return s.Arguments[i], true
	}
	return Argument{}, false
}

// Has reports whether the argument is declared.
func (s *Schema) Has(name string) bool {
	_, ok := s.Find(name)
	return ok
}

// Names lists the arguments once each, as declared.
func (s *Schema) Names() []string {
	list := make([]string, 0, len(s.Arguments))
	for _, argument := range s.Arguments {
		// Only alternatives repeat a name, and they come after the first schema's own.
		if argument.holder == s.Arguments[0].holder || !slices.Contains(list, argument.Name) {
			list = append(list, argument.Name)
		}
	}
	return list
}

// NamesOnly reports whether the schema names its arguments and says nothing of them.
func (s *Schema) NamesOnly() bool {
	return len(s.Required) == 0 && !slices.ContainsFunc(s.Arguments, func(a Argument) bool {
		return strings.Contains(a.schema, ":")
	})
}

// Descriptions returns every description given for an argument, through refs and alternatives.
func (s *Schema) Descriptions(name string) (list []string) {
	for _, argument := range s.Arguments {
		if argument.Name == name {
			list = append(list, s.flatten(argument).descriptions...)
		}
	}
	return list
}

// TypedItems reports whether an array argument's items have declared properties.
func (s *Schema) TypedItems(name string) bool {
	argument, ok := s.Find(name)
	return ok && slices.ContainsFunc(s.flatten(argument).items, func(item gjson.Result) bool {
		return !s.walker.read(item, evidence.Place{}).Hidden()
	})
}

func readSchema(root gjson.Result, place evidence.Place) *Schema {
	w := &schemaWalker{root: root, place: place, bytes: schemaRereads*len(root.Raw) + 1<<16}
	top := w.read(root, place)
	if len(top.Arguments) == 1 && adcp.IsWrapper(top.Arguments[0].Name) {
		lone := top.Arguments[0]
		if inner := top.flatten(lone); !inner.Hidden() || inner.isObject || inner.Cut {
			top, inner.Wrapper = inner, lone.Name
		}
	}
	top.Place.Shows = "arguments: " + strings.Join(top.Names(), ", ")
	if top.Hidden() {
		top.Place.Shows = root.Raw
	}
	return &top.Schema
}

type schemaWalker struct {
	root    gjson.Result
	place   evidence.Place
	bytes   int                                // left to read
	folders map[string]map[string]gjson.Result // members of the objects that refs pass through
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
	if w.bytes -= len(node.Raw); flat.nodes > maxSchemaNodes || w.bytes < 0 {
		flat.Cut = true
		return
	}
	lenient.Members(node, func(keyword string, value gjson.Result) {
		switch keyword {
		case "properties":
			holder := new(place)
			flat.Arguments = slices.Grow(flat.Arguments, 32)
			lenient.Members(value, func(key string, schema gjson.Result) {
				if len(flat.Arguments) >= maxArguments {
					flat.Cut = true
				} else if schema.IsObject() && !forbids(schema) || lenient.IsTrue(schema) {
					flat.Arguments = append(flat.Arguments, Argument{wording.Clip(key, lenient.MaxName), schema.Raw, holder})
				}
			})
		case "required":
			if always && len(flat.Required) < maxArguments {
				flat.Required = append(flat.Required, lenient.Names(value)...)
			}
		case "additionalProperties":
			flat.Closed = flat.Closed || always && value.Type == gjson.False
		case "$id":
			flat.FromSpec = flat.FromSpec || strings.HasPrefix(strings.TrimPrefix(value.Str, "https://adcontextprotocol.org"), "/schemas/")
		case "description":
			flat.descriptions = append(flat.descriptions, value.Str)
		case "enum":
			flat.choices = lenient.Names(value)
		case "items":
			flat.items = append(flat.items, value)
		case "type":
			flat.isObject = flat.isObject || value.Str == "object" || slices.Contains(lenient.Names(value), "object")
		case "$ref":
			w.follow(flat, value.Str, always)
		case "allOf", "anyOf", "oneOf":
			lone := keyword == "allOf" || isNullable(value)
			lenient.Items(value, func(i int, branch gjson.Result) bool {
				w.merge(flat, branch, place.At("/"+keyword+"/"+strconv.Itoa(i), ""), always && lone)
				return !flat.Cut
			})
		}
	})
}

// forbids recognises the ways to write that an argument takes no value.
func forbids(schema gjson.Result) bool {
	return len(schema.Raw) < 32 && (lenient.Get(schema, "not").Raw == "{}" || lenient.Get(schema, "type").Str == "null")
}

// isNullable reports whether alternatives are just one schema and perhaps null.
func isNullable(alternatives gjson.Result) bool {
	count := 0
	lenient.Items(alternatives, func(_ int, branch gjson.Result) bool {
		if len(branch.Raw) > 64 || lenient.Get(branch, "type").Str != "null" {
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
	node, at := w.root, ""
	for _, key := range strings.Split(wording.Clip(pointer, lenient.MaxMessage), "/")[1:] {
		node, at = w.children(node, at)[key], at+"/"+key
	}
	if !local || !node.Exists() || at != pointer {
		flat.Cut = true
		return
	}
	w.merge(flat, node, w.place.At(at, ""), always)
}

// children indexes a node once, by pointer step, however many refs pass through it.
func (w *schemaWalker) children(node gjson.Result, at string) map[string]gjson.Result {
	folder, ok := w.folders[at]
	if !ok && w.bytes >= 0 {
		w.bytes -= len(node.Raw)
		folder = map[string]gjson.Result{}
		lenient.Members(node, func(key string, value gjson.Result) {
			if len(folder) < 5*maxSchemaNodes {
				folder[lenient.Step(key)[1:]] = value
			}
		})
		lenient.Items(node, func(i int, value gjson.Result) bool { folder[strconv.Itoa(i)] = value; return i < maxSchemaNodes })
		if w.folders == nil {
			w.folders = map[string]map[string]gjson.Result{}
		}
		w.folders[at] = folder
	}
	return folder
}
