package web

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// ValidJSON also bounds nesting, which gjson's own check does not.
func ValidJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Text is the string at a path, or "" if anything else is there. It is a copy, so that
// a listing does not keep the whole document in memory.
func Text(object gjson.Result, path string) string {
	return strings.Clone(strings.TrimSpace(object.Get(path).Str))
}

// Texts is a copy of the strings of an array that are not empty.
func Texts(array gjson.Result) []string {
	var texts []string
	for _, item := range array.ForEach {
		if item.Str != "" {
			texts = append(texts, strings.Clone(item.Str))
		}
	}
	return texts
}
