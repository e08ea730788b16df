package markdown

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/report/internal/page"
)

func TestTextNeverBecomesMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"plan_id and 25%":     "plan_id and 25%",
		"_a_ *b* `c`":         "\\_a\\_ \\*b\\* \\`c\\`",
		"<img> &amp; a|b":     `&lt;img\> \&amp; a\|b`,
		"[a](https://b.test)": `\[a\](https\://b.test)`,
		"www.b.test @all #1":  `www\.b.test \@all \#1`,
	} {
		if got := escape(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestListsAreNested(t *testing.T) {
	var out strings.Builder
	Write(&out, &page.Page{
		Title:  "Acme",
		Alerts: []page.Item{{Label: "Danger", Text: "Mind the step."}},
		Answer: []page.Pair{{Label: "May", Bullets: []string{"read", "pause"}}},
		Sections: []page.Section{{Items: []page.Item{
			{Number: 1, Text: "Why?", Proof: []page.Pair{{Label: "At", Text: "/a`b", Literal: true}}},
		}}},
	})
	const want = "# Acme\n\n> **Danger:** Mind the step.\n\n- **May:**\n  - read\n  - pause\n\n" +
		"1. Why?\n   - **At:** `/a%60b`\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}
