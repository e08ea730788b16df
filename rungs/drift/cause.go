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
	pointer, problem string
	keyword          string
	refused          bool // the value was not validated at all
}

// causesOf returns an error's leaves. Of alternatives that all failed, it follows
// only the one that the seller evidently meant.
func causesOf(e *jsonschema.ValidationError) (causes []cause) {
	keyword := path.Base(e.KeywordLocation)
	if len(e.Causes) == 0 {
		return leaves(e, keyword)
	}
	var branches [][]cause
	for _, inner := range e.Causes {
		branches = append(branches, causesOf(inner))
	}
	if keyword != "oneOf" && keyword != "anyOf" {
		return slices.Concat(branches...)
	}
	// A branch is not meant if the value is of another type, or a tag names another branch.
	meant := slices.DeleteFunc(branches, func(branch []cause) bool {
		return slices.ContainsFunc(branch, func(c cause) bool {
			return c.pointer == e.InstanceLocation && c.keyword == "type" || c.keyword == "const" && path.Dir("/"+c.pointer) == path.Clean("/"+e.InstanceLocation)
		})
	})
	if len(meant) == 0 {
		return []cause{{pointer: e.InstanceLocation, problem: "matches none of the forms that are allowed", keyword: keyword}}
	}
	return slices.MinFunc(meant, func(a, b []cause) int { return cmp.Compare(len(a), len(b)) })
}

// leaves words one failed keyword, without the value, so that alike failures are equal.
func leaves(e *jsonschema.ValidationError, keyword string) (causes []cause) {
	add := func(problem string) {
		causes = append(causes, cause{pointer: e.InstanceLocation, problem: problem, keyword: keyword})
	}
	named := func(prefix, suffix, verb string) {
		for name := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(e.Message, prefix), suffix), ", ") {
			add(verb + strings.Trim(name, "'"))
		}
	}
	switch keyword {
	case "required":
		named("missing properties: ", "", "lacks ")
	case "additionalProperties":
		named("additionalProperties ", " not allowed", "may not have ")
	case "enum":
		add("is not one of the allowed values")
	case "format":
		add("is not a valid" + e.Message[strings.LastIndex(e.Message, " "):])
	case "not":
		add("has a combination of fields that is not allowed")
	case "oneOf":
		add("matches more than one of the forms that are allowed")
	case "uniqueItems":
		add("has an item twice")
	case "type":
		add(strings.NewReplacer("expected", "must be", ", but got", ", not").Replace(e.Message))
	default:
		problem, _, _ := strings.Cut(e.Message, " but ")
		add(strings.TrimSuffix(strings.TrimPrefix(problem, "value "), ","))
	}
	return causes
}

// mostSpecific sorts causes, and drops repeats and the vague ones that a cause at or below them explains.
func mostSpecific(causes []cause) []cause {
	slices.SortFunc(causes, func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.pointer, b.pointer), cmp.Compare(a.problem, b.problem))
	})
	causes = slices.CompactFunc(causes, func(a, b cause) bool { return a.pointer == b.pointer && a.problem == b.problem })
	vague := func(c cause) bool { return c.keyword == "oneOf" || c.keyword == "anyOf" }
	explained := map[string]bool{}
	for _, c := range causes {
		for at := c.pointer; !vague(c) && !explained[at]; at = at[:max(strings.LastIndex(at, "/"), 0)] {
			explained[at] = true
		}
	}
	return slices.DeleteFunc(causes, func(c cause) bool { return vague(c) && explained[c.pointer] })
}
