package adcp

import (
	"slices"
	"strings"
	"sync"
)

// Arguments is what a release line says of one task's request.
type Arguments struct {
	Expected  []string // every seller on the line declares these
	Required  []string // those of Expected that a request must carry
	Tolerated []string // a seller on the line may declare these or not
}

// ArgumentsOf returns a task's arguments in a line. A task that came later is given
// as in the first line that has it; one that is not in the tables has none. The lists
// are shared, and must not be changed.
func ArgumentsOf(task string, line Line) Arguments {
	key := taskInLine{task: task, line: line.Known()}
	if known, ok := knownArguments.Load(key); ok {
		return known.(Arguments)
	}
	arguments := replayHistory(task, key.line)
	if arguments.Expected != nil {
		knownArguments.Store(key, arguments)
	}
	return arguments
}

type taskInLine struct {
	task string
	line Line
}

// knownArguments holds the Arguments of each taskInLine, since a sweep asks for the same few.
var knownArguments sync.Map

func replayHistory(task string, line Line) Arguments {
	var arguments Arguments
	var late []string
	for _, edition := range history {
		if edition.line > line && arguments.Expected != nil {
			break
		}
		arguments.Expected = append(arguments.Expected, late...)
		late = nil
		for _, change := range edition.changes {
			if change.task == task {
				arguments.apply(change)
				late = strings.Fields(change.late)
			}
		}
	}
	arguments.Tolerated = append(arguments.Tolerated, late...)
	return arguments
}

func (a *Arguments) apply(c change) {
	required := strings.Fields(c.required)
	added := slices.Concat(required, strings.Fields(c.optional))
	replaced := slices.Concat(strings.Fields(c.removed), added)
	a.Expected = append(without(a.Expected, replaced), added...)
	a.Required = append(without(a.Required, replaced), required...)
	a.Tolerated = append(without(a.Tolerated, replaced), strings.Fields(c.experimental)...)
}

// Missing returns the expected arguments that a seller's schema does not declare.
func (a Arguments) Missing(declared []string) []string { return without(a.Expected, declared) }

// Foreign returns the declared arguments that the line does not have.
func (a Arguments) Foreign(declared []string) []string {
	return without(declared, slices.Concat(a.Expected, a.Tolerated, []string{"adcp_version", "adcp_major_version"}))
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// otherArguments are the object arguments of tasks that history does not list.
var otherArguments = []string{"criteria", "finalize", "refinements", "accounts"}

// IsWrapper reports whether a lone object argument of this name could hold all the
// others: it can unless some release gives the name a meaning of its own.
func IsWrapper(name string) bool {
	for _, edition := range history {
		for _, c := range edition.changes {
			for _, list := range []string{c.required, c.optional, c.late, c.experimental} {
				if slices.Contains(strings.Fields(list), name) {
					return false
				}
			}
		}
	}
	return !slices.Contains(otherArguments, name)
}
