package terminal

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/report/internal/page"
)

func drawn(t *testing.T, p *page.Page, style Style) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, p, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAPageIsDrawnTheSameWithAndWithoutColour(t *testing.T) {
	p := &page.Page{
		Title:    "Acme",
		Alerts:   []page.Item{{Label: "Danger", Tone: page.Bad, Text: "Mind the step."}},
		Headline: "All is well.",
		Answer: []page.Pair{
			{Label: "Text", Text: "- not a bullet"},
			{Label: "A list", Bullets: []string{"one", "two"}},
		},
		Sections: []page.Section{{
			Title: "Part",
			Grid: &page.Grid{Head: []string{"Id", "Why"}, Flexible: []int{1}, Rows: [][]page.Cell{
				{{Text: "a"}, {Text: "a reason that is too long for a line of its own", Tone: page.Good}},
			}},
			Items: []page.Item{{Number: 1, Label: "open", Tone: page.Unsure, Title: "Fee", Text: "What is it?"}},
		}},
	}
	const want = `Acme

DANGER: Mind the step.

All is well.

  Text    - not a bullet
  A list  - one
          - two

Part
  Id  Why
  --  ----------------------------------
  a   a reason that is too long for a
      line of its own
  1. [open] Fee: What is it?
`
	if diff := cmp.Diff(want, drawn(t, p, Style{Width: 40})); diff != "" {
		t.Error(diff)
	}
	coloured := drawn(t, p, Style{Width: 40, Color: true})
	plain := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, "")
	if diff := cmp.Diff(want, plain); diff != "" || plain == coloured {
		t.Error("in colour:", diff)
	}
}

func TestATableFitsAndLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"x", "xxxx", " ", " ", "방", strings.Repeat("x", 70)}
	for range 200 {
		grid := &page.Grid{Head: strings.Fields("a b c d e f")[:1+random.IntN(6)], Flexible: []int{0, 2}}
		var all strings.Builder
		for range 1 + random.IntN(3) {
			row := make([]page.Cell, len(grid.Head))
			for i := range row {
				for range random.IntN(12) {
					row[i].Text += pieces[random.IntN(len(pieces))]
				}
				all.WriteString(row[i].Text)
			}
			grid.Add(row...)
		}
		style := Style{Width: minWidth + random.IntN(60)}
		text := drawn(t, &page.Page{Sections: []page.Section{{Grid: grid}}}, style)
		for _, letter := range []string{"x", "방"} {
			if strings.Count(text, letter) != strings.Count(all.String(), letter) {
				t.Fatalf("some of %q is lost in:\n%s", all.String(), text)
			}
		}
		for line := range strings.SplitSeq(text, "\n") {
			if Width(line) > style.Width {
				t.Fatalf("wider than %d:\n%s", style.Width, text)
			}
		}
	}
}

func TestADigestIsNotBrokenWhereItFitsUnderItsLabel(t *testing.T) {
	digest := strings.Repeat("0123456789abcdef", 4)
	p := &page.Page{Answer: []page.Pair{{Label: "Evidence SHA-256", Text: digest}}}
	if got, want := drawn(t, p, Style{}), "  Evidence SHA-256\n    "+digest+"\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end %q", got, want)
	}
}
