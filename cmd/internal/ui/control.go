package ui

import "slices"

// control is one input of a form.
type control struct {
	Name    string
	Label   string
	Value   string
	Hint    string
	Example string
	Width   width

	Choices  []string
	Blank    string // the words for choosing nothing
	Hidden   bool
	Prose    bool
	Secret   bool
	Products bool // it can be filled in from the seller's list

	Mistake string // what is wrong with the value that is saved
}

// width is how much of a row a control takes, as a class in page.css. The default is one column.
type width string

const (
	twoColumns width = "double"
	wholeRow   width = "full"
)

// Options lists the choices, and whatever else a loaded file has in their place.
func (c control) Options() []string {
	if c.Value == "" || slices.Contains(c.Choices, c.Value) {
		return c.Choices
	}
	return append(slices.Clone(c.Choices), c.Value)
}

// entry is the controls that make up one answer, and what there is to say about it.
type entry struct {
	ID       string
	Title    string
	Controls []*control
	Mistakes []string // those of no one control
	Notes    []string
}

// control returns the visible control with this name, or nil.
func (e *entry) control(name string) *control {
	for _, c := range e.Controls {
		if c.Name == name && !c.Hidden {
			return c
		}
	}
	return nil
}

func (e *entry) hasMistake() bool {
	return len(e.Mistakes) > 0 || slices.ContainsFunc(e.Controls, func(c *control) bool { return c.Mistake != "" })
}
