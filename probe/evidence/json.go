package evidence

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Limits on what is read from a record, all well above real use.
const (
	MaxNesting    = 200      // levels of JSON in one reply
	MaxProducts   = 25_000   // products in one catalogue
	MaxTools      = 2_000    // tools in one listing
	MaxPages      = 1_000    // pages of one catalogue
	MaxToolPages  = 100      // pages of one tool listing
	MaxTextBytes  = 32 << 20 // a payload that comes as JSON inside a string
	maxIdlePages  = 5        // pages in a row that add nothing
	maxListLength = 500      // names kept from any other list
	maxName       = 200      // bytes kept of a name or id
	maxMessage    = 400      // bytes kept of a sentence
)

var (
	errNotJSON = errors.New("it is not JSON")
	errTooDeep = fmt.Errorf("its JSON is nested more than %d levels deep", MaxNesting)
)

// parseJSON checks text and returns a lazy view of it. Numbers stay text until
// they are asked for, so an absurd one costs nothing.
func parseJSON(text string) (gjson.Result, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" || text[0] != '{' && text[0] != '[' {
		return gjson.Result{}, errNotJSON
	}
	if tooDeep(text) {
		return gjson.Result{}, errTooDeep
	}
	if !gjson.Valid(text) {
		return gjson.Result{}, errNotJSON
	}
	return gjson.Parse(text), nil
}

func tooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > MaxNesting {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
}

// members visits an object's members. Of a repeated key the last comes last, and
// so wins, as it does in a buying agent's parser.
func members(object gjson.Result, visit func(key string, value gjson.Result)) {
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			visit(key.Str, value)
			return true
		})
	}
}

// items visits an array's items until visit returns false.
func items(array gjson.Result, visit func(index int, item gjson.Result) bool) {
	if array.IsArray() {
		index := -1
		array.ForEach(func(_, item gjson.Result) bool {
			index++
			return visit(index, item)
		})
	}
}

// fields maps the keys to pick from an object to where their values go.
type fields map[string]*gjson.Result

// pick reads several members in one pass. Null counts as absent.
func pick(object gjson.Result, wanted fields) {
	members(object, func(key string, value gjson.Result) {
		if into := wanted[key]; into != nil {
			*into = nonNull(value)
		}
	})
}

// get follows a path of keys. Null counts as absent.
func get(value gjson.Result, path ...string) gjson.Result {
	for _, step := range path {
		var found gjson.Result
		members(value, func(key string, member gjson.Result) {
			if key == step {
				found = member
			}
		})
		value = nonNull(found)
	}
	return value
}

func nonNull(value gjson.Result) gjson.Result {
	if value.Type == gjson.Null {
		return gjson.Result{}
	}
	return value
}

func first(array gjson.Result) (item gjson.Result) {
	items(array, func(_ int, value gjson.Result) bool { item = value; return false })
	return item
}

// present reports whether a value is there at all: null and [] mean absent.
func present(value gjson.Result) bool {
	return value.Type != gjson.Null && (!value.IsArray() || first(value).Exists())
}

func isTrue(value gjson.Result) bool { return value.Type == gjson.True }

// count returns a number of things, held within what an int can take.
func count(value gjson.Result) int { return int(min(max(value.Num, 0), 1e9)) }

// name returns a string value, cut to a length that suits a name.
func name(value gjson.Result) string { return Clip(value.Str, maxName) }

// names returns the strings in an array.
func names(array gjson.Result) (list []string) {
	items(array, func(_ int, item gjson.Result) bool {
		if item.Str != "" {
			list = append(list, name(item))
		}
		return len(list) < maxListLength
	})
	return list
}

// Keys lists the members of a JSON object, to show what stands where a field is missing.
func Keys(object string) string {
	var list []string
	members(gjson.Parse(object), func(key string, _ gjson.Result) {
		if len(list) < maxListLength {
			list = append(list, Clip(key, maxName))
		}
	})
	return "fields: " + strings.Join(list, ", ")
}

// Clip cuts text to about limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// sentence turns a seller's message into one short line.
func sentence(text string) string {
	return Clip(strings.Join(strings.Fields(Clip(text, 4*maxMessage)), " "), maxMessage)
}

// containsAny reports whether text has one of the lower-case phrases, in any case.
func containsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// step makes a key one step of a JSON pointer.
func step(key string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}
