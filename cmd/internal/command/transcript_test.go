package command

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
)

var update = flag.Bool("update", false, "rewrite the transcripts, and the samples in the docs")

// steady replaces what differs from run to run, with text of the same length.
func steady(text string) string {
	for pattern, replacement := range map[string]string{
		`127\.0\.0\.1:\d{5}`: "127.0.0.1:40000", `20\d\d-\d\d-\d\d \d\d:\d\d UTC`: "2027-01-04 09:30 UTC",
		`20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ`: "2027-01-04T09:30:00Z", `\b[0-9a-f]{64}\b`: strings.Repeat("0", 64),
	} {
		text = regexp.MustCompile(pattern).ReplaceAllString(text, replacement)
	}
	return text
}

// transcribe runs a command line, and returns what a person would see and its exit code.
func transcribe(t *testing.T, line string, env map[string]string) (string, int) {
	t.Helper()
	var screen strings.Builder
	args := strings.Fields(os.Expand(line, func(name string) string { return env[name] }))
	code := Run(t.Context(), args, System{
		Stdin:  strings.NewReader(""),
		Stdout: &screen,
		Stderr: &screen,
		Getenv: func(name string) string { return env[name] },
	})
	return steady(screen.String()), code
}

// matchFile compares text with a file, or with -update writes it there.
func matchFile(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), text); err != nil || diff != "" {
		t.Errorf("%s is out of date (%v); if the change is meant, run `go test ./cmd/internal/command -update`:\n%s",
			path, err, diff)
	}
}

// Each file in testdata/transcripts is commands, after "$ rungcheck", and what they print.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/transcripts/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no transcripts")
	}
	testdata, _ := filepath.Abs("testdata")
	locked := fixtures.Full()
	locked.Token = fixtures.DemoToken
	large := fixtures.Full()
	large.Products = fixtures.ManyProducts(500)
	env := map[string]string{
		"TESTDATA":     testdata,
		"SELLER_TOKEN": fixtures.DemoToken,
		"FULL":         fixtures.Start(t, fixtures.Full()).URL,
		"LOCKED":       fixtures.Start(t, locked).URL,
		"LARGE":        fixtures.Start(t, large).URL,
	}
	for _, path := range paths {
		path, _ := filepath.Abs(path)
		t.Run(filepath.Base(path), func(t *testing.T) {
			script, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			var transcript strings.Builder
			for line := range strings.Lines(string(script)) {
				if command, ok := strings.CutPrefix(line, "$ rungcheck"); ok {
					screen, code := transcribe(t, command, env)
					fmt.Fprintf(&transcript, "%s%s[exit %d]\n\n", line,
						strings.ReplaceAll(screen, testdata, "$TESTDATA"), code)
				}
			}
			matchFile(t, path, transcript.String())
		})
	}
}

func TestTheTableFitsItsTerminal(t *testing.T) {
	large := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Products = append(fixtures.ManyProducts(500),
			fixtures.BareProduct(strings.Repeat("long_id_", 20), strings.Repeat("name ", 40)))
	})).URL
	lines := []string{"probe " + large + " --budget 1250000000 --verbose --hygiene", "rules"}
	for _, demo := range fixtures.Demos {
		lines = append(lines, "demo --verbose --budget 50000 "+demo.Name)
	}
	for _, columns := range []int{50, 80, 132} {
		for _, line := range lines {
			screen, _ := transcribe(t, line, map[string]string{"COLUMNS": fmt.Sprint(columns)})
			widest := 0
			for row := range strings.SplitSeq(screen, "\n") {
				widest = max(widest, utf8.RuneCountInString(row))
			}
			if widest > columns || widest < columns-10 || strings.Contains(screen, "\x1b") {
				t.Errorf("%s takes %d of %d columns, or has colour", line, widest, columns)
			}
		}
	}
	many := strings.Count(expect(t, "probe "+large, 0), "\n")
	few := strings.Count(expect(t, "demo rung-4", 0), "\n")
	if many > few+25 {
		t.Errorf("500 products take %d lines, and three take %d", many, few)
	}
}

func TestAHeaderFromTheEnvironmentIsSecretWhateverItsName(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Name = "for wombat" }))
	evidence := filepath.Join(t.TempDir(), "sales.har")
	screen, _ := transcribe(t, "probe --header x-adcp-tenant:env:KEY --evidence $HAR "+seller.URL,
		map[string]string{"KEY": "wombat", "HAR": evidence})
	saved, err := os.ReadFile(evidence)
	sent := seller.Calls()[0].Header.Get("X-Adcp-Tenant")
	if err != nil || sent != "wombat" || strings.Contains(screen+string(saved), "wombat") {
		t.Errorf("sent %q (%v), and printed:\n%s", sent, err, screen)
	}
}
