package read

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"rungcheck/typed"
	"rungcheck/wording"
)

//go:embed schemas
var schemaFiles embed.FS

func ownSchema(name string) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		compiler.ExtractAnnotations = true // a description says what a pattern wants
		compiler.LoadURL = func(url string) (io.ReadCloser, error) {
			return schemaFiles.Open(strings.TrimPrefix(url, "own:///"))
		}
		return compiler.MustCompile("own:///schemas/" + name)
	})
}

var (
	actionsSchema     = ownSchema("allowed-actions.json")
	policySchema      = ownSchema("cancellation-policy.json")
	constraintsSchema = ownSchema("constraints.json")
)

// validate returns the most specific reason why a value is not valid, always the same one.
func validate(schema *jsonschema.Schema, value any) error {
	err := schema.Validate(value)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	first := slices.MinFunc(leaves(failure), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(
			cmp.Compare(a.InstanceLocation, b.InstanceLocation),
			cmp.Compare(a.KeywordLocation, b.KeywordLocation),
		)
	})
	return locate(schema, value, first.InstanceLocation).explain(path.Base(first.KeywordLocation))
}

func leaves(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(failure.Causes) == 0 {
		return []*jsonschema.ValidationError{failure}
	}
	var found []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		found = append(found, leaves(cause)...)
	}
	return found
}

// fault is the part of a field that failed, with the part of the schema that it failed.
type fault struct {
	name   string // such as "sla.completion_max of entry 2"
	value  any
	schema *jsonschema.Schema
}

// locate follows a JSON pointer through a value and its schema. The pointer holds
// only positions and the schema's own keys, so nothing in it is escaped.
func locate(schema *jsonschema.Schema, value any, pointer string) fault {
	var keys []string
	entry := ""
	for _, step := range strings.Split(pointer, "/")[1:] {
		if items, isList := value.([]any); isList {
			position, _ := strconv.Atoi(step)
			value = items[position]
			schema, _ = schema.Items.(*jsonschema.Schema)
			entry = cmp.Or(entry, fmt.Sprintf("entry %d", position+1))
		} else {
			value = asObject(value)[step]
			schema = schema.Properties[step]
			keys = append(keys, step)
		}
		if schema.Ref != nil {
			schema = schema.Ref
		}
	}
	name := strings.Join(keys, ".")
	if name != "" && entry != "" {
		name += " of " + entry
	}
	return fault{name: cmp.Or(name, entry, "it"), value: value, schema: schema}
}

// explain says how the value fails one keyword of its schema.
func (f fault) explain(keyword string) error {
	switch keyword {
	case "required":
		return f.explainMissing()
	case "additionalProperties":
		return f.explainExtra()
	case "enum":
		choices := asTexts[string](f.schema.Enum)
		if nearest, ok := typed.Nearest(asText(f.value), choices); ok {
			return wording.Errorf("%s is %s; write %s", f.name, f.shown(), nearest)
		}
		return wording.Errorf("%s is %s; write one of %s", f.name, f.shown(), strings.Join(choices, ", "))
	case "type":
		return wording.Errorf("%s is %s; it must be %s", f.name, f.shown(), typeWords[f.schema.Types[0]])
	case "minimum":
		return wording.Errorf("%s is %s; it must be at least %s", f.name, f.shown(), f.schema.Minimum.RatString())
	case "maximum":
		return wording.Errorf("%s is %s; it must be at most %s", f.name, f.shown(), f.schema.Maximum.RatString())
	case "maxItems":
		return wording.Errorf("%s has more than the limit of %d items", f.name, f.schema.MaxItems)
	case "uniqueItems":
		return wording.Errorf("%s has the same value twice", f.name)
	}
	return wording.Errorf("%s is %s; it must be %s", f.name, f.shown(),
		cmp.Or(f.schema.Description, "as AdCP defines it"))
}

var typeWords = map[string]string{
	"array":   "a list",
	"object":  "an object",
	"string":  "text",
	"number":  "a number",
	"integer": "a whole number",
}

func (f fault) explainMissing() error {
	members := asObject(f.value)
	var missing []string
	for _, wanted := range f.schema.Required {
		if members[wanted] != nil {
			continue
		}
		for _, key := range sortedKeys(members) {
			if _, near := typed.Nearest(key, []string{wanted}); near {
				return wording.Errorf("%s has the key %q; write %s", f.name, asText(key), wanted)
			}
		}
		missing = append(missing, wanted)
	}
	return wording.Errorf("%s lacks %s", f.name, wording.List(missing, len(missing)))
}

func (f fault) explainExtra() error {
	allowed := slices.Sorted(maps.Keys(f.schema.Properties))
	keys := sortedKeys(asObject(f.value))
	extra := keys[slices.IndexFunc(keys, func(key string) bool { return !slices.Contains(allowed, key) })]
	const format = "%s has the key %q, which AdCP does not allow there%s"
	return wording.Errorf(format, f.name, asText(extra), suggestion(extra, allowed))
}

func (f fault) shown() string {
	switch value := f.value.(type) {
	case string:
		return strconv.Quote(asText(value))
	case object:
		return "an object"
	case []any:
		return "a list"
	case nil:
		return "null"
	}
	return fmt.Sprint(f.value)
}
