package observe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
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
	for _, argument := range s.Arguments {
		if argument.Name == name {
			return argument, true
		}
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
	hasKeyword := func(a Argument) bool { return strings.Contains(a.schema, ":") }
	return len(s.Required) == 0 && !slices.ContainsFunc(s.Arguments, hasKeyword)
}

// Descriptions returns every description given for an argument, through refs and alternatives.
func (s *Schema) Descriptions(name string) []string {
	var list []string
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
	top := newSchemaWalker(root, place).read(root, place)
	if len(top.Arguments) == 1 && adcp.IsWrapper(top.Arguments[0].Name) {
		lone := top.Arguments[0]
		inner := top.flatten(lone)
		if !inner.Hidden() || inner.isObject || inner.Cut {
			inner.Wrapper = lone.Name
			top = inner
		}
	}
	top.Place.Shows = "arguments: " + strings.Join(top.Names(), ", ")
	if top.Hidden() {
		top.Place.Shows = root.Raw
	}
	return &top.Schema
}
