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

// maxSpelt is how many hazards in one text are spelt out. The rest become "?".
const maxSpelt = 16

// Clean makes untrusted text safe to show on one line. Line breaks become spaces,
// and any other hazard is spelt out, so that nothing vanishes.
func Clean(text string) string {
	if !strings.ContainsFunc(text, isHazard) && utf8.ValidString(text) {
		return text
	}
	var clean strings.Builder
	spelt := 0
	for _, char := range text {
		switch {
		case char == '\n' || char == '\r' || char == '\t':
			clean.WriteByte(' ')
		case isHazard(char) && spelt < maxSpelt:
			spelt++
			fmt.Fprintf(&clean, "[%U]", char)
		case isHazard(char):
			clean.WriteByte('?')
		default:
			clean.WriteRune(char)
		}
	}
	return clean.String()
}

// cleaned returns a value with Clean applied to every exported string in it, so that
// no renderer can forget one. The original is untouched: what needs cleaning is
// copied, and the rest is shared, so a renderer must not change it.
func cleaned[T any](value T) T {
	if clean, changed := cleanValue(reflect.ValueOf(value)); changed {
		return clean.Interface().(T)
	}
	return value
}

func cleanValue(value reflect.Value) (result reflect.Value, changed bool) {
	switch value.Kind() {
	case reflect.String:
		if clean := Clean(value.String()); clean != value.String() {
			return reflect.ValueOf(clean).Convert(value.Type()), true
		}
	case reflect.Pointer:
		if clean, dirty := cleanValue(value.Elem()); dirty {
			result = reflect.New(clean.Type())
			result.Elem().Set(clean)
		}
	case reflect.Slice:
		for i := range value.Len() {
			if clean, dirty := cleanValue(value.Index(i)); dirty {
				if !result.IsValid() {
					result = reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value)
				}
				result.Index(i).Set(clean)
			}
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); !field.CanInterface() {
				continue
			} else if clean, dirty := cleanValue(field); dirty {
				if !result.IsValid() {
					result = reflect.New(value.Type()).Elem()
					result.Set(value)
				}
				result.Field(i).Set(clean)
			}
		}
	}
	return result, result.IsValid()
}
