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

var (
	errNotJSON = errors.New("it is not JSON")
	ErrTooDeep = fmt.Errorf("its JSON is nested more than %d levels deep", MaxNesting)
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

// Members visits an object's members. Of a repeated key the last comes last, and
// so wins, as it does in a buying agent's parser.
func Members(object gjson.Result, visit func(key string, value gjson.Result)) {
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			visit(key.Str, value)
			return true
		})
	}
}

// Items visits an array's items until visit returns false.
func Items(array gjson.Result, visit func(index int, item gjson.Result) bool) {
	if array.IsArray() {
		index := -1
		array.ForEach(func(_, item gjson.Result) bool {
			index++
			return visit(index, item)
		})
	}
}

// Fields maps the keys to pick from an object to where their values go.
type Fields map[string]*gjson.Result

// Pick reads several members in one pass. Null counts as absent.
func Pick(object gjson.Result, wanted Fields) {
	Members(object, func(key string, value gjson.Result) {
		if into := wanted[key]; into != nil {
			*into = nonNull(value)
		}
	})
}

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

func First(array gjson.Result) (item gjson.Result) {
	Items(array, func(_ int, value gjson.Result) bool { item = value; return false })
	return item
}

// Present reports whether a value is there at all: null and [] mean absent.
func Present(value gjson.Result) bool {
	return value.Type != gjson.Null && (!value.IsArray() || First(value).Exists())
}

func IsTrue(value gjson.Result) bool { return value.Type == gjson.True }

// Count returns a number of things, held within what an int can take.
func Count(value gjson.Result) int { return int(min(max(value.Num, 0), 1e9)) }

// Name returns a string value, cut to a length that suits a name.
func Name(value gjson.Result) string { return wording.Clip(value.Str, MaxName) }

// Names returns the strings in an array.
func Names(array gjson.Result) (list []string) {
	Items(array, func(_ int, item gjson.Result) bool {
		if item.Str != "" {
			list = append(list, Name(item))
		}
		return len(list) < MaxListLength
	})
	return list
}

// Keys lists the members of a JSON object, to show what stands where a field is missing.
func Keys(object string) string {
	var list []string
	Members(gjson.Parse(object), func(key string, _ gjson.Result) {
		if len(list) < MaxListLength {
			list = append(list, wording.Clip(key, MaxName))
		}
	})
	return "fields: " + strings.Join(list, ", ")
}

// OneLine turns a seller's message into one short line.
func OneLine(text string) string {
	return wording.Clip(strings.Join(strings.Fields(wording.Clip(text, 4*MaxMessage)), " "), MaxMessage)
}

// ContainsAny reports whether text has one of the lower-case phrases, in any case.
func ContainsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// Step makes a key one step of a JSON pointer.
func Step(key string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// Limits on what is read, all well above real use.
const (
	MaxNesting    = 200 // levels of JSON in one reply
	MaxListLength = 500 // names kept from a list
	MaxName       = 200 // bytes kept of a name or id
	MaxMessage    = 400 // bytes kept of a sentence
)

func LoneMember(object gjson.Result) (key string, value gjson.Result) {
	count := 0
	Members(object, func(k string, v gjson.Result) { count, key, value = count+1, k, v })
	if count != 1 {
		return "", gjson.Result{}
	}
	return key, value
}

func Index(i int) string { return "/" + strconv.Itoa(i) }

func IsWordByte(b byte) bool {
	return b == '_' || b == '-' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
