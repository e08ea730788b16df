package page

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCleanSpellsOutWhatWouldAct(t *testing.T) {
	for text, want := range map[string]string{
		"Müller 방송 📺":              "Müller 방송 📺",
		"two\r\nlines\t":           "two  lines ",
		"\x1b[31mred":              "[U+001B][31mred",
		"a\u202eb\u2028":           "a[U+202E]b[U+2028]",
		"joined\u200d":             "joined\u200d",
		"bad\xff":                  "bad\ufffd",
		strings.Repeat("\x00", 18): strings.Repeat("[U+0000]", maxSpelt) + "??",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

// fill puts a text into every plain string that a value has or can hold.
func fill(value reflect.Value, text string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString(text)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), text)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), text)
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Field(i).CanSet() {
				fill(value.Field(i), text)
			}
		}
	default:
	}
}

// This fails if a field is added to the model and not to MakeSafe.
func TestMakeSafeMissesNoText(t *testing.T) {
	var got, want Page
	fill(reflect.ValueOf(&got).Elem(), "\x1b")
	fill(reflect.ValueOf(&want).Elem(), "[U+001B]")
	got.MakeSafe()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestColumnsShareTheWidthByNeed(t *testing.T) {
	length := func(cell Cell) int { return len(cell.Text) }
	prose := strings.Repeat("word ", 20)
	for _, test := range []struct {
		name string
		row  []string
		want string
	}{
		{"all fit", []string{"one two", "three", "four"}, "[7 5 4]"},
		{"only prose wraps", []string{"one two three", prose, prose}, "[13 23 23]"},
		{"a short cell stays whole", []string{"id", "not met", prose}, "[2 7 51]"},
		{"no word takes it all", []string{strings.Repeat("x", 500), strings.Repeat("y", 500), "z"}, "[29 29 1]"},
	} {
		grid := Grid{Head: []string{"a", "b", "c"}, Flexible: []int{1, 2}}
		grid.Add(Cells(test.row...)...)
		if got := fmt.Sprint(grid.ColumnWidths(60, length)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAnEmptyColumnIsDropped(t *testing.T) {
	grid := Grid{Head: []string{"a", "b", "c"}, Flexible: []int{1, 2}}
	grid.Add(Cells("1", "", "")...)
	grid.Add(Cells("", "", "3")...)
	grid.DropEmptyColumns()
	want := Grid{Head: []string{"a", "c"}, Flexible: []int{1}, Rows: [][]Cell{Cells("1", ""), Cells("", "3")}}
	if diff := cmp.Diff(want, grid); diff != "" {
		t.Error(diff)
	}
}
