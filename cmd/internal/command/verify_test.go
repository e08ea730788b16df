package command

import (
	"io"
	"os"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
)

func TestAnExhibitFromStartToFinish(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "wide.ttf", string(goitalic.TTF))
	live := expect(t, "demo --budget 50000 --format json --exhibit a.zip --evidence a.har --font wide.ttf", 0,
		"a.zip holds your budget", "a.har holds your budget")
	expect(t, "score a.har --font wide.ttf", 2, "--font is for a PDF")
	if err := os.Remove("wide.ttf"); err != nil {
		t.Fatal(err)
	}
	expect(t, "verify a.zip", 0, "Verified", "Rung 1 (Read)", "does not show who made it")
	if expect(t, "score a.zip --format json", 0) != live {
		t.Error("an exhibit scores differently from the live run")
	}

	expect(t, "answers a.zip -o answers.yaml", 0)
	narrowed := expect(t, "score a.zip --product ctv_prime --answers answers.yaml --format json --exhibit b.zip", 0,
		"your answers file")
	expect(t, "verify b.zip", 0, "Rung 4", "1 product that you named")
	if expect(t, "score b.zip --format json", 0) != narrowed {
		t.Error("an exhibit forgets the flags that were laid over its evidence")
	}

	expect(t, "demo locked --exhibit c.zip", 3)
	expect(t, "verify c.zip", 0, "Not scored")
	expect(t, "verify a.har", 2, "not a ZIP file")
	expect(t, "verify absent.zip", 2, "cannot read absent.zip")
	expect(t, "score a.zip --exhibit a.zip", 2, "named twice")
	expect(t, "score a.har -o d.zip", 2, "use --exhibit d.zip")
	expect(t, "score a.har -o d.pdf --font a.har", 2, "not a TrueType font")
}

func TestVerifyShowsBothVerdictsOfAForgery(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence a.har", 0)
	result, err := files.Read("a.har", saved.Read)
	if err != nil {
		t.Fatal(err)
	}
	result, err = scored.From(result.Record, result.Options)
	if err != nil {
		t.Fatal(err)
	}
	result.Card.Ceiling = 5
	result.Card.Verdict = "Rung 5.\x1b[2J"
	for _, c := range []struct {
		version string
		code    int
	}{{result.Card.ToolVersion, 1}, {"0.0.9", 3}} {
		result.Card.ToolVersion = c.version
		err := files.Write("forged.zip", func(w io.Writer) error { return exhibit.Write(w, result, nil) })
		if err != nil {
			t.Fatal(err)
		}
		expect(t, "verify forged.zip", c.code, "NOT VERIFIED", "The verdict does not follow", "It says Rung 5.[U+001B]",
			"The evidence gives Rung 1", "rungcheck "+c.version)
	}
}

func TestAnExhibitWithNewDriftVerifiesAndKeepsTheBudgetOutOfItsEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, schemaFile, `{"required": ["absent"]}`)
	expect(t, "demo --evidence a.har", 0)
	expect(t, "score a.har --schemas schemas --budget 50000 --exhibit a.zip", 0)
	expect(t, "verify a.zip", 0, "Drift from the official schemas")
	stored, err := files.Read("a.zip", saved.Read)
	if err != nil {
		t.Fatal(err)
	}
	if recorded := stored.Record.Options; recorded.Schemas == nil || recorded.Budget != nil {
		t.Errorf("the evidence has the options %+v", recorded)
	}
}
