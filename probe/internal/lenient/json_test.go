package lenient

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzParseJSON(f *testing.F) {
	f.Add(`{"a":[1,"x\"]",{"b":null}],"a":2}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(text)
		var reference map[string]json.RawMessage
		if err != nil || !utf8.ValidString(text) || !root.IsObject() {
			return
		}
		if err := json.Unmarshal([]byte(root.Raw), &reference); err != nil {
			t.Fatalf("accepted %q: %v", text, err)
		}
		if want := string(reference["a"]); Get(root, "a").Raw != want && want != "null" {
			t.Errorf("read %q from %q, want %q", Get(root, "a").Raw, text, want)
		}
	})
}
