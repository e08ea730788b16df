package rungs

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"rungcheck/wording"
)

// Bounds on one ladder field, checked before it is validated.
const (
	maxFieldBytes = 64 << 10
	maxDigits     = 40 // of a number, and of its exponent's value
)

//go:embed schemas
var schemaFiles embed.FS

func ownSchema(name string) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		compiler.LoadURL = func(url string) (io.ReadCloser, error) { return schemaFiles.Open(strings.TrimPrefix(url, "own:///")) }
		return compiler.MustCompile("own:///schemas/" + name)
	})
}

var (
	actionsSchema     = ownSchema("allowed-actions.json")
	policySchema      = ownSchema("cancellation-policy.json")
	constraintsSchema = ownSchema("constraints.json")
)

// Number parses a decimal. It refuses one so long or so large that arithmetic on it would not end.
func Number(text string) (decimal.Decimal, bool) {
	if text == "" || len(text) > maxDigits {
		return decimal.Zero, false
	}
	number, err := decimal.NewFromString(text)
	if err != nil || number.Exponent() > maxDigits || number.Exponent() < -maxDigits {
		return decimal.Zero, false
	}
	return number, true
}

// decodeField parses a ladder field for validation, without its null and [] members.
func decodeField(text string) (value any, err error) {
	if len(text) > maxFieldBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", maxFieldBytes>>10)
	}
	value = tree(gjson.Parse(text), &err)
	return value, err
}

func tree(value gjson.Result, problem *error) any {
	switch {
	case value.IsObject():
		members := map[string]any{}
		value.ForEach(func(key, member gjson.Result) bool {
			members[key.Str] = tree(member, problem)
			if array, isArray := members[key.Str].([]any); member.Type == gjson.Null || isArray && len(array) == 0 {
				delete(members, key.Str)
			}
			return true
		})
		return members
	case value.IsArray():
		var items []any
		value.ForEach(func(_, item gjson.Result) bool {
			items = append(items, tree(item, problem))
			return true
		})
		return items
	case value.Type == gjson.Number:
		if _, ok := Number(value.Raw); !ok {
			*problem = errors.New("it holds a number that is out of all range")
		}
		return json.Number(value.Raw)
	}
	return value.Value()
}

// validate returns the most specific reason why a value is not valid, always the same one.
func validate(schema *jsonschema.Schema, value any) error {
	err := schema.Validate(value)
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	var reasons []string
	var collect func(*jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			collect(cause)
		}
		if len(e.Causes) == 0 {
			reasons = append(reasons, explain(e))
		}
	}
	collect(failure)
	return errors.New(slices.Min(reasons))
}

func explain(e *jsonschema.ValidationError) string {
	subject := cmp.Or(strings.ReplaceAll(strings.TrimPrefix(e.InstanceLocation, "/"), "/", "."), "it")
	if index, rest, _ := strings.Cut(subject, "."); index[0] >= '0' && index[0] <= '9' {
		position, _ := strconv.Atoi(index)
		subject = strings.TrimPrefix(fmt.Sprintf("%s of entry %d", rest, position+1), " of ")
	}
	message := strings.NewReplacer("missing properties:", "lacks", "value must", "must", "expected", "must be", ", but got", ", not", "'", "", `"`, "").Replace(e.Message)
	switch {
	case strings.HasSuffix(e.KeywordLocation, "/additionalProperties"):
		message = "has a key that AdCP does not allow there"
	case strings.HasSuffix(e.KeywordLocation, "/pattern"):
		message = "is not in the form that AdCP requires"
	}
	return wording.Clip(subject+" "+message, 200)
}

// The accessors below read a value that has been validated.

func object(value any) map[string]any {
	members, _ := value.(map[string]any)
	return members
}

func text(value any) string {
	switch value := value.(type) {
	case string:
		return wording.Clip(value, 80)
	case json.Number:
		number, _ := Number(string(value))
		return number.String()
	}
	return ""
}

func texts(value any) (list []string) {
	items, _ := value.([]any)
	for _, item := range items {
		list = append(list, text(item))
	}
	return list
}
