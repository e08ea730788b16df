package evidence

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzEscape(f *testing.F) {
	f.Add("{\"a\":\"\\n\"}\r\n\x00é😀")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded string
		if err := json.Unmarshal([]byte(`"`+string(escape(nil, text))+`"`), &decoded); err != nil || decoded != text && utf8.ValidString(text) {
			t.Errorf("%q comes back as %q, %v", text, decoded, err)
		}
	})
}

func FuzzEvents(f *testing.F) {
	f.Add("one\ntwo", ": comment\r\n\r\n")
	f.Fuzz(func(t *testing.T, data, before string) {
		if data == "" || data[0] == '\n' || strings.Contains(data, "\r") {
			return
		}
		var last Event
		for last = range Events(before + "\n\ndata: " + strings.ReplaceAll(data, "\n", "\r\ndata: ") + "\n\n") {
			continue
		}
		if last.Data != data {
			t.Errorf("read %q, want %q", last.Data, data)
		}
	})
}
