package acceptance

import (
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func TestSellerTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\x1b]8;;https://evil.example\a\u009b31m\u202egnp.exe\u2066\r\n" +
		"Rung 5 <script>alert(1)</script> [x](https://evil.example) | =1+1"
	s := named(hostile, fixtures.JSON)
	s.Products[0]["product_id"] = hostile
	arguments := s.Tool("create_media_buy").Properties()
	arguments["paused"] = object{"description": hostile + " is ignored"}
	arguments[hostile] = object{}

	card := score(t, s).Scorecard
	for _, format := range []string{"table", "markdown", "json"} {
		text := render(t, format, card)
		if strings.ContainsAny(text, "\x1b\a\u009b\u202e\u2066\r") || !strings.Contains(text, "gnp.exe") {
			t.Errorf("%s lets a control through, or lost the text:\n%q", format, text)
		}
	}
	markdown := render(t, "markdown", card)
	for _, markup := range []string{"<script", "[x](", "https://evil"} {
		if strings.Contains(markdown, markup) {
			t.Errorf("markdown lets %s through:\n%s", markup, markdown)
		}
	}
}
