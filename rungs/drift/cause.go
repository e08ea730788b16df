package drift

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// cause is one reason why a value is not valid.
type cause struct {
	pointer string // to the value, as a JSON pointer
	problem string // what is wrong with it, as a predicate: "lacks fee"
	keyword string // the schema's keyword that failed
	refused bool   // the value was not validated at all
}

// causesOf returns an error's leaves. Of alternatives that all failed, it follows
// only the one that the seller evidently meant.
func causesOf(e *jsonschema.ValidationError) []cause {
	keyword := path.Base(e.KeywordLocation)
	if len(e.Causes) == 0 {
		return leaves(e, keyword)
	}
	var branches [][]cause
	for _, inner := range e.Causes {
		branches = append(branches, causesOf(inner))
	}
	if !offersAlternatives(keyword) {
		return slices.Concat(branches...)
	}
	meant := slices.DeleteFunc(branches, func(branch []cause) bool {
		return slices.ContainsFunc(branch, func(c cause) bool { return c.rulesOutBranchFor(e.InstanceLocation) })
	})
	if len(meant) == 0 {
		const problem = "matches none of the forms that are allowed"
		return []cause{{pointer: e.InstanceLocation, problem: problem, keyword: keyword}}
	}
	return slices.MinFunc(meant, func(a, b []cause) int { return cmp.Compare(len(a), len(b)) })
}

func offersAlternatives(keyword string) bool { return keyword == "oneOf" || keyword == "anyOf" }

// rulesOutBranchFor reports whether the cause shows that its alternative was not meant for
// the value at a pointer: that is of another type, or a member of it names another alternative.
func (c cause) rulesOutBranchFor(pointer string) bool {
	switch c.keyword {
	case "type":
		return c.pointer == pointer
	case "const":
		return path.Dir("/"+c.pointer) == path.Clean("/"+pointer)
	}
	return false
}

// leaves returns the causes of one failed keyword.
func leaves(e *jsonschema.ValidationError, keyword string) []cause {
	var causes []cause
	for _, problem := range problemsOf(keyword, e.Message) {
		causes = append(causes, cause{pointer: e.InstanceLocation, problem: problem, keyword: keyword})
	}
	return causes
}

// problemsOf words a failure without the value, so that alike failures are equal. The
// validator gives the details only in its message, so they are cut from that.
func problemsOf(keyword, message string) []string {
	switch keyword {
	case "required":
		return forEachName("lacks ", strings.TrimPrefix(message, "missing properties: "))
	case "additionalProperties":
		names := strings.TrimPrefix(message, "additionalProperties ")
		return forEachName("may not have ", strings.TrimSuffix(names, " not allowed"))
	case "enum":
		return []string{"is not one of the allowed values"}
	case "format":
		lastWord := message[strings.LastIndex(message, " ")+1:]
		return []string{"is not a valid " + lastWord}
	case "not":
		return []string{"has a combination of fields that is not allowed"}
	case "oneOf":
		return []string{"matches more than one of the forms that are allowed"}
	case "uniqueItems":
		return []string{"has an item twice"}
	case "type":
		problem := strings.Replace(message, "expected", "must be", 1)
		return []string{strings.Replace(problem, ", but got", ", not", 1)}
	}
	problem, _, _ := strings.Cut(message, " but ")
	problem = strings.TrimPrefix(problem, "value ")
	return []string{strings.TrimSuffix(problem, ",")}
}

// forEachName puts a verb before each name in a list such as 'a', 'b'.
func forEachName(verb, quotedNames string) []string {
	var problems []string
	for name := range strings.SplitSeq(quotedNames, ", ") {
		problems = append(problems, verb+strings.Trim(name, "'"))
	}
	return problems
}

// mostSpecific sorts causes and drops repeats. It also drops "matches none of the forms"
// and the like, where a cause at or below the same value says what is wrong.
func mostSpecific(causes []cause) []cause {
	compare := func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.pointer, b.pointer), cmp.Compare(a.problem, b.problem))
	}
	slices.SortFunc(causes, compare)
	causes = slices.CompactFunc(causes, func(a, b cause) bool { return compare(a, b) == 0 })
	explained := map[string]bool{}
	for _, c := range causes {
		if offersAlternatives(c.keyword) {
			continue
		}
		for pointer := c.pointer; !explained[pointer]; pointer = parentOf(pointer) {
			explained[pointer] = true
		}
	}
	return slices.DeleteFunc(causes, func(c cause) bool {
		return offersAlternatives(c.keyword) && explained[c.pointer]
	})
}

// parentOf returns the pointer to what holds a value. The root is its own parent.
func parentOf(pointer string) string {
	lastSlash := strings.LastIndex(pointer, "/")
	if lastSlash < 0 {
		return ""
	}
	return pointer[:lastSlash]
}
