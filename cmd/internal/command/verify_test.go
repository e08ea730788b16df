package command

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/goitalic"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
)

// exhibitRun runs a command line, checks its exit code and words, and returns its standard output.
func exhibitRun(t *testing.T, line string, code int, wanted ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	got := Run(t.Context(), strings.Fields(line), System{Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr, Getenv: func(string) string { return "" }})
	said := strings.Join(strings.Fields(stdout.String()+stderr.String()), " ")
	for _, want := range wanted {
		if !strings.Contains(said, want) {
			t.Errorf("%s: no %q in: %s", line, want, said)
		}
	}
	if got != code {
		t.Errorf("%s: exit %d, want %d: %s", line, got, code, said)
	}
	return stdout.String()
}

func TestAnExhibitFromStartToFinish(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("wide.ttf", goitalic.TTF, 0o600); err != nil {
		t.Fatal(err)
	}
	live := exhibitRun(t, "demo --budget 50000 --format json --exhibit a.zip --evidence a.har --font wide.ttf", 0, "a.zip holds your budget", "a.har holds your budget")
	exhibitRun(t, "score a.har --font wide.ttf", 2, "--font is for a PDF")
	if err := os.Remove("wide.ttf"); err != nil {
		t.Fatal(err)
	}
	exhibitRun(t, "verify a.zip", 0, "Verified", "Rung 1 (Read)", "does not show who made it")
	if exhibitRun(t, "score a.zip --format json", 0) != live {
		t.Error("an exhibit scores differently from the live run")
	}

	exhibitRun(t, "answers a.zip -o answers.yaml", 0)
	narrowed := exhibitRun(t, "score a.zip --product ctv_prime --answers answers.yaml --format json --exhibit b.zip", 0, "your answers file")
	exhibitRun(t, "verify b.zip", 0, "Rung 4", "1 product that you named")
	if exhibitRun(t, "score b.zip --format json", 0) != narrowed {
		t.Error("an exhibit forgets the flags that were laid over its evidence")
	}

	exhibitRun(t, "demo locked --exhibit c.zip", 3)
	exhibitRun(t, "verify c.zip", 0, "Not scored")
	exhibitRun(t, "verify a.har", 2, "not a ZIP file")
	exhibitRun(t, "verify absent.zip", 2, "cannot read absent.zip")
	exhibitRun(t, "score a.zip --exhibit a.zip", 2, "named twice")
	exhibitRun(t, "score a.har -o d.zip", 2, "use --exhibit d.zip")
	exhibitRun(t, "score a.har -o d.pdf --font a.har", 2, "not a TrueType font")
}

func TestVerifyShowsBothVerdictsOfAForgery(t *testing.T) {
	t.Chdir(t.TempDir())
	exhibitRun(t, "demo --evidence a.har", 0)
	result, err := files.Read("a.har", saved.Read)
	if err != nil {
		t.Fatal(err)
	}
	if result, err = scored.From(result.Record, result.Options); err != nil {
		t.Fatal(err)
	}
	result.Card.Ceiling, result.Card.Verdict = 5, "Rung 5.\x1b[2J"
	for _, c := range []struct {
		version string
		code    int
	}{{result.Card.ToolVersion, 1}, {"0.0.9", 3}} {
		result.Card.ToolVersion = c.version
		if err := files.Write("forged.zip", func(w io.Writer) error { return exhibit.Write(w, result, nil) }); err != nil {
			t.Fatal(err)
		}
		exhibitRun(t, "verify forged.zip", c.code, "NOT VERIFIED", "The verdict does not follow", "It says Rung 5.[U+001B]", "The evidence gives Rung 1", "rungcheck "+c.version)
	}
}

func TestAnExhibitWithNewDriftVerifiesAndKeepsTheBudgetOutOfItsEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS("schemas", fstest.MapFS{"media-buy/get-products-response.json": {Data: []byte(`{"required": ["absent"]}`)}}); err != nil {
		t.Fatal(err)
	}
	exhibitRun(t, "demo --evidence a.har", 0)
	exhibitRun(t, "score a.har --schemas schemas --budget 50000 --exhibit a.zip", 0)
	exhibitRun(t, "verify a.zip", 0, "Drift from the official schemas")
	if stored, err := files.Read("a.zip", saved.Read); err != nil || stored.Record.Options.Schemas == nil || stored.Record.Options.Budget != nil {
		t.Errorf("%+v, %v", stored.Options, err)
	}
}
