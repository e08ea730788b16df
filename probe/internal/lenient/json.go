// Package lenient reads what a seller sent without trusting its shape or its size.
package lenient

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/wording"
)

// Limits on what is read, all well above real use.
const (
	maxNesting    = 200 // levels of JSON in one reply
	MaxListLength = 500 // names kept from a list
	MaxName       = 200 // bytes kept of a name or id
	MaxMessage    = 400 // bytes kept of a sentence
)

// The reasons why Parse fails.
var (
	errNotJSON = errors.New("it is not JSON")
	ErrTooDeep = fmt.Errorf("its JSON is nested more than %d levels deep", maxNesting)
)

// Parse checks text and returns a lazy view of it. Numbers stay text until
// they are asked for, so an absurd one costs nothing.
func Parse(text string) (gjson.Result, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if text == "" || text[0] != '{' && text[0] != '[' {
		return gjson.Result{}, errNotJSON
	}
	if tooDeep(text) {
		return gjson.Result{}, ErrTooDeep
	}
	if !gjson.Valid(text) {
		return gjson.Result{}, errNotJSON
	}
	return gjson.Parse(text), nil
}

// tooDeep comes before gjson.Valid, which recurses once for each level.
func tooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxNesting; i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return depth > maxNesting
}

func closingQuote(text string, opening int) int {
	i := opening + 1
	for i < len(text) && text[i] != '"' {
		if text[i] == '\\' {
			i++
		}
		i++
	}
	return i
}

// Members visits an object's members. Of a repeated key the last comes last, and
// so wins, as it does in a buying agent's parser.
func Members(object gjson.Result, visit func(key string, value gjson.Result)) {
	if !object.IsObject() {
		return
	}
	object.ForEach(func(key, value gjson.Result) bool {
		visit(key.Str, value)
		return true
	})
}

// Items visits an array's items until visit returns false.
func Items(array gjson.Result, visit func(index int, item gjson.Result) bool) {
	if !array.IsArray() {
		return
	}
	index := -1
	array.ForEach(func(_, item gjson.Result) bool {
		index++
		return visit(index, item)
	})
}

// Fields maps the keys to pick from an object to where their values go.
type Fields map[string]*gjson.Result

// Take stores a member's value if it is wanted. Null counts as absent.
func (f Fields) Take(key string, value gjson.Result) {
	if into := f[key]; into != nil {
		*into = nonNull(value)
	}
}

// Pick reads several members in one pass.
func Pick(object gjson.Result, wanted Fields) { Members(object, wanted.Take) }

// Get follows a path of keys. Null counts as absent.
func Get(value gjson.Result, path ...string) gjson.Result {
	for _, step := range path {
		var found gjson.Result
		Members(value, func(key string, member gjson.Result) {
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

// First returns an array's first item.
func First(array gjson.Result) gjson.Result {
	var first gjson.Result
	Items(array, func(_ int, item gjson.Result) bool {
		first = item
		return false
	})
	return first
}

// LoneMember returns the member of an object that has just one.
func LoneMember(object gjson.Result) (key string, value gjson.Result) {
	count := 0
	Members(object, func(name string, member gjson.Result) {
		count++
		key = name
		value = member
	})
	if count != 1 {
		return "", gjson.Result{}
	}
	return key, value
}

// Present reports whether a value is there at all: null and [] mean absent.
func Present(value gjson.Result) bool {
	return value.Type != gjson.Null && (!value.IsArray() || First(value).Exists())
}

// IsTrue reports whether a value is JSON's true, and not just like it.
func IsTrue(value gjson.Result) bool { return value.Type == gjson.True }

// Flag returns a boolean, or nil if the value is anything else.
func Flag(value gjson.Result) *bool {
	if !value.IsBool() {
		return nil
	}
	return new(value.Bool())
}

// Count returns a number of things, held within what an int can take.
func Count(value gjson.Result) int { return int(min(max(value.Num, 0), 1e9)) }

// Name returns a string value, cut to a length that suits a name.
func Name(value gjson.Result) string { return wording.Clip(value.Str, MaxName) }

// Names returns the strings in an array.
func Names(array gjson.Result) []string {
	var list []string
	Items(array, func(_ int, item gjson.Result) bool {
		if item.Str != "" {
			list = append(list, Name(item))
		}
		return len(list) < MaxListLength
	})
	return list
}

// Step makes a key one step of a JSON pointer.
func Step(key string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// Index makes a position in an array one step of a JSON pointer.
func Index(i int) string { return "/" + strconv.Itoa(i) }
