package publisher

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestWhoseAnEntryOfASharedFileIs(t *testing.T) {
	const (
		byTag   = `{"authorization_type":"property_tags","property_tags":["t"]}`
		untyped = `{"url":"a.example"}`
		ours    = `{"publisher_domain":"www.pub.example"}`
		app     = `{"tags":["t"],"identifiers":[{"type":"ios_bundle","value":"example.pub"}]}`
		theirs  = `{"tags":["t"],"publisher_domain":"other.example"}`
	)
	site := func(domain string) string {
		return `{"tags":["t"],"identifiers":[{"type":"domain","value":"` + domain + `"}]}`
	}
	tests := []struct {
		name, properties, entry string
		pointer, manager        bool // whether it counts by each route
	}{
		{"a file that names nobody", app, byTag, true, false},
		{"named outright", `{"tags":["t"],"publisher_domain":"pub.example"}`, byTag, true, true},
		{"named by its site", site("pub.example"), byTag, true, false},
		{"named by a subdomain", site("news.pub.example"), byTag, true, false},
		{"named by a wildcard", site("*.pub.example"), byTag, true, false},
		{"only others, outright", theirs, byTag, false, false},
		{"only others, by their sites", site("notpub.example"), byTag, false, false},
		{"only others, and an app", theirs + "," + app, byTag, false, false},
		{"only others, and no type", theirs, untyped, false, false},
		{"only others, in the entry", "", `{"properties":[` + theirs + `]}`, false, false},
		{"listed, but not for this agent", ours + "," + theirs, byTag, false, false},
		{"listed, and no type", ours + "," + theirs, untyped, true, false},
		{"listed, with tags left over", ours + `,{"publisher_domain":"other.example"}`, byTag, false, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			text := `{"properties":[` + tt.properties + `],"authorized_agents":[` + tt.entry + `]}`
			for via, want := range map[route]bool{direct: true, byPointer: tt.pointer, byManager: tt.manager} {
				s := newScope(document{Result: gjson.Parse(text)}, "pub.example", via)
				got := !s.listsOnlyOthers() && s.covers(gjson.Parse(tt.entry))
				if got != want {
					t.Errorf("by route %d it counts: %t, want %t", via, got, want)
				}
			}
		})
	}
}
