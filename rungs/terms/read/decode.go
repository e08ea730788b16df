package read

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// MaxFieldBytes bounds one field. It is checked before the field is parsed.
const MaxFieldBytes = 64 << 10

// maxText bounds a word that is kept from a field.
const maxText = 80

type object = map[string]any

// decode parses a field and validates it.
func decode(text string, schema *jsonschema.Schema) (any, error) {
	value, err := parse(text)
	if err != nil {
		return nil, err
	}
	return value, validate(schema, value)
}

func parse(text string) (any, error) {
	if len(text) > MaxFieldBytes {
		return nil, wording.Errorf("it is larger than the limit of %d KiB", MaxFieldBytes>>10)
	}
	var d decoder
	value := d.tree(gjson.Parse(text))
	if d.outOfRange {
		return nil, wording.Errorf("it holds a number that is out of all range")
	}
	return value, nil
}

type decoder struct{ outOfRange bool }

// tree returns a value as the validator takes it. Members that are null or [] are
// left out, since both mean absent.
func (d *decoder) tree(value gjson.Result) any {
	switch {
	case value.IsObject():
		members := object{}
		value.ForEach(func(key, member gjson.Result) bool {
			members[key.Str] = d.tree(member)
			if isAbsent(members[key.Str]) {
				delete(members, key.Str)
			}
			return true
		})
		return members
	case value.IsArray():
		var items []any
		value.ForEach(func(_, item gjson.Result) bool {
			items = append(items, d.tree(item))
			return true
		})
		return items
	case value.Type == gjson.Number:
		if _, ok := terms.ParseNumber(value.Raw); !ok {
			d.outOfRange = true
		}
		return json.Number(value.Raw)
	}
	return value.Value()
}

func isAbsent(value any) bool {
	items, isList := value.([]any)
	return value == nil || (isList && len(items) == 0)
}

// The functions below read a value that has been validated.

func asObject(value any) object {
	members, _ := value.(object)
	return members
}

func asText(value any) string {
	switch value := value.(type) {
	case string:
		return wording.Clip(value, maxText)
	case json.Number:
		return string(value)
	}
	return ""
}

func asPeriod(value any) terms.Period {
	text, _ := value.(string)
	period, _ := terms.ParseISO(text)
	return period
}

func asTexts[T ~string](value any) []T {
	items, _ := value.([]any)
	var texts []T
	for _, item := range items {
		texts = append(texts, T(asText(item)))
	}
	return texts
}

func sortedKeys(members object) []string { return slices.Sorted(maps.Keys(members)) }
