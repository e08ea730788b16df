package report

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isHazard reports whether a character acts instead of showing: terminal controls,
// bidirectional overrides and invisible marks. The two joiners are spared, since
// emoji and several scripts need them.
func isHazard(char rune) bool {
	if char < utf8.RuneSelf {
		return char < ' ' || char == 0x7f
	}
	return char != '\u200c' && char != '\u200d' && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Clean makes untrusted text safe to show on one line. Line breaks become spaces,
// and any other hazard is spelt out, so that nothing vanishes.
func Clean(text string) string {
	if !strings.ContainsFunc(text, isHazard) && utf8.ValidString(text) {
		return text
	}
	var clean strings.Builder
	for _, char := range text {
		switch {
		case char == '\n' || char == '\r' || char == '\t':
			clean.WriteByte(' ')
		case isHazard(char):
			fmt.Fprintf(&clean, "[%U]", char)
		default:
			clean.WriteRune(char)
		}
	}
	return clean.String()
}

// cleaned returns a deep copy of a value with Clean applied to every exported string
// in it, so that no renderer can forget one.
func cleaned[T any](value T) T {
	cleanInPlace(reflect.ValueOf(&value).Elem())
	return value
}

func cleanInPlace(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(Clean(value.String()))
	case reflect.Pointer:
		if !value.IsNil() {
			clone := reflect.New(value.Type().Elem())
			clone.Elem().Set(value.Elem())
			cleanInPlace(clone.Elem())
			value.Set(clone)
		}
	case reflect.Slice:
		if value.Len() > 0 {
			value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		}
		for i := range value.Len() {
			cleanInPlace(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				cleanInPlace(field)
			}
		}
	}
}
