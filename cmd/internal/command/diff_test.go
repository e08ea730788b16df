package command_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"rungcheck/cmd/internal/command"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

// diffRun runs a command and checks its exit code. It returns what it printed, whole and unwrapped.
func diffRun(t testing.TB, code int, args ...string) (output, words string) {
	t.Helper()
	var out bytes.Buffer
	got := command.Run(t.Context(), args, command.System{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }})
	if got != code {
		t.Fatalf("%v: exit code %d, want %d\n%s", args, got, code, &out)
	}
	return out.String(), strings.Join(strings.Fields(out.String()), " ")
}

func diffExpect(t *testing.T, code int, args string, wanted ...string) {
	t.Helper()
	output, words := diffRun(t, code, strings.Fields(args)...)
	for _, want := range wanted {
		if unwanted, not := strings.CutPrefix(want, "!"); strings.Contains(words, unwanted) == not {
			t.Errorf("%s: want %q in\n%s", args, want, output)
		}
	}
}

func diffWrite(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func diffRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func diffScore(t testing.TB, seller *fixtures.Seller) rungs.Scorecard {
	t.Helper()
	result, err := vet.Typed(probe.Request{URL: fixtures.Start(t, seller).URL}, evidence.Options{}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return *result.Card
}

// diffSellers returns the scorecards of a seller at rung 4, at rung 3 and locked.
func diffSellers(t testing.TB) (high, low, locked rungs.Scorecard) {
	return diffScore(t, fixtures.Full()), diffScore(t, fixtures.Full().Without("cancellation_policy")),
		diffScore(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = "not-given" }))
}

// diffSweep writes a sweep of a month, in which card i is of https://s<i>.example/mcp.
func diffSweep(t testing.TB, dir string, month int, finished bool, cards ...rungs.Scorecard) {
	t.Helper()
	manifest := sweepdir.Manifest{FormatVersion: 1, Started: time.Date(2026, time.Month(month), 1, 6, 0, 0, 0, time.UTC)}
	var lines, head bytes.Buffer
	for i, card := range cards {
		card.Target = fmt.Sprintf("https://s%d.example/mcp", i)
		card.Endpoint, card.ObservedAt = card.Target, manifest.Started
		_ = report.WriteJSONLine(&lines, card) // a buffer never fails
	}
	if finished {
		manifest.Finished, manifest.Found = manifest.Started, &report.Sweep{Probed: len(cards)}
	} else {
		lines.WriteString(`{"format_version":1,"target":"https://torn`)
	}
	_ = report.WriteJSONLine(&head, manifest)
	diffWrite(t, filepath.Join(dir, sweepdir.ManifestFile), head.Bytes())
	diffWrite(t, filepath.Join(dir, sweepdir.ScorecardsFile), lines.Bytes())
}

func TestDiffTakesAnyMixOfFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, demo := range map[string]string{"old": "rung-4", "new": "rung-3"} {
		diffRun(t, 0, "demo", demo, "--format", "json", "-o", name+".1", "--evidence", name+".2", "--exhibit", name+".3")
	}
	crlf := bytes.ReplaceAll(diffRead(t, "old.1"), []byte("\n"), []byte("\r\n"))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	diffWrite(t, "old.4", wide)
	diffWrite(t, "old.5", append([]byte("\ufeff"), diffRead(t, "old.2")...))
	for old := 1; old <= 5; old++ {
		diffExpect(t, 0, fmt.Sprintf("diff old.%d old.1", old), "Nothing changed: the ceiling holds at rung 4")
		for new := 1; new <= 3; new++ {
			diffExpect(t, 1, fmt.Sprintf("diff old.%d new.%d", old, new), "Worse: the ceiling fell from rung 4 (Post-hoc) to rung 3 (Envelope).",
				"was 25% of what is left; now the whole budget. 1 product: ctv_sport", "taken as one seller")
		}
	}
	for _, name := range []string{"out.md", "out.html", "out.pdf", "out.json"} {
		diffExpect(t, 1, "diff old.1 new.1 -o "+name, "wrote "+name)
	}
}

func TestDiffRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, _ := diffSellers(t)
	diffSweep(t, "sweep", 1, true, high, low)
	lines := bytes.SplitAfter(diffRead(t, "sweep/scorecards.jsonl"), []byte("\n"))
	for name, data := range map[string][]byte{
		"a": lines[0], "b": lines[1], "empty": nil, "page": []byte("<html>"), "other": []byte(`{"name":"x"}`), "array": []byte("[{}]"), "zip": []byte("PK\x03\x04"),
		"torn": lines[0][:900], "trimmed": []byte(`{"format_version":1,"target":"https://s0.example/mcp","status":"scored","ceiling":4}`),
		"newer":    bytes.Replace(lines[0], []byte(`"format_version":1`), []byte(`"format_version":99`), 1),
		"huge":     bytes.ReplaceAll(lines[0], []byte(`"0.25"`), []byte(`"1e999999999"`)),
		"stranger": bytes.ReplaceAll(lines[0], []byte("s0.example"), []byte("elsewhere.example")), "plain/file": nil,
	} {
		diffWrite(t, name, data)
	}
	for args, want := range map[string]string{
		"a": "takes two", "a b": "add --same-seller", "a empty": "it is empty", "a page": "not an evidence file", "a other": "not an evidence file", "a array": "JSON array",
		"a zip": "cannot read zip", "a torn": "cut short", "a trimmed": "lacks parts", "a huge": "edited", "a newer": "upgrade rungcheck", "a missing": "cannot read missing",
		"a plain": "no sweep", "stranger sweep": "no seller in common", "a sweep --same-seller": "one seller on each side", "- -": "only one",
		"a a --format csv": "no format \"csv\"", "a a -o a": "overwrite", "sweep sweep -o sweep/scorecards.jsonl": "overwrite",
	} {
		diffExpect(t, 2, "diff "+args, want)
	}
	diffExpect(t, 1, "diff a b --same-seller", "taken as one seller")
	diffExpect(t, 0, "diff b sweep", "Nothing changed", "Only this seller is compared")
}

func TestDiffOfSweeps(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := diffSellers(t)
	diffSweep(t, "jan", 1, true, high, high, low)
	diffSweep(t, "worse", 2, true, locked, low, high)
	diffSweep(t, "dark", 2, true, locked, high, low)
	diffSweep(t, "fewer", 2, true, high, high)
	diffSweep(t, "killed", 2, false, high, high)
	diffExpect(t, 1, "diff jan worse", "1 of 3 sellers got worse; visibility was lost at 1 seller; something got better at 1. Worse: 1 seller - Harbourlight Media (https://s1.example/mcp)", "!NEW is older")
	diffExpect(t, 3, "diff jan dark", "None of 3 sellers got worse", "wants credentials")
	diffExpect(t, 0, "diff dark jan", "Visibility gained", "!Better", "NEW is older than OLD")
	diffExpect(t, 0, "diff dark dark", "Nothing changed", "1 seller could not be scored either time")
	diffSweep(t, "shut", 2, true, locked, locked)
	diffExpect(t, 0, "diff shut shut", "no terms to compare", "!Nothing changed")
	diffExpect(t, 0, "diff jan fewer", "s2.example", "now not listed")
	diffExpect(t, 3, "diff jan killed", "killed is unfinished", "s2.example")
	diffExpect(t, 3, "diff jan killed/scorecards.jsonl", "killed is unfinished")

	output, _ := diffRun(t, 1, "diff", "jan", "worse", "--format", "json")
	var got struct {
		FormatVersion int `json:"format_version"`
		Result        string
		Counts        map[string]int
		Sellers       []struct {
			Target  string
			New     struct{ Ceiling *int }
			Changes []struct{ Kind, ID string }
		}
	}
	if err := json.Unmarshal([]byte(output), &got); err != nil {
		t.Fatal(err)
	}
	if first := got.Sellers[0]; got.FormatVersion != 1 || got.Result != "worse" || got.Counts["lost_visibility"] != 1 || first.Target != "https://s1.example/mcp" ||
		*first.New.Ceiling != 3 || first.Changes[0].Kind != "worse" || first.Changes[0].ID != "ceiling" || got.Sellers[1].New.Ceiling != nil {
		t.Errorf("unexpected JSON:\n%s", output)
	}
}

func TestDiffNamesWhatLoweredTheCeiling(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, change := range map[string]func(*fixtures.Seller){
		"old":     func(*fixtures.Seller) {},
		"swapped": func(s *fixtures.Seller) { s.Products = []fixtures.Object{fixtures.BareProduct("ctv_news", "News")} },
		"added": func(s *fixtures.Seller) {
			s.Products[0]["allowed_actions"] = append(s.Products[0]["allowed_actions"].([]fixtures.Object), fixtures.Action("extend_flight", "conditional_self_serve"))
		},
	} {
		diffSweep(t, dir, 1, true, diffScore(t, fixtures.Full().With(change)))
	}
	diffExpect(t, 1, "diff old swapped", "Cause: list of allowed changes", "was ctv_prime; now ctv_news")
	diffExpect(t, 1, "diff old added", "Cause: limits in numbers", "(extend_flight): was not offered; now within limits. 1 product: ctv_prime", "!Better")
}

func TestDiffGroupsAlikeChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	priced := func(extra int) rungs.Scorecard {
		return diffScore(t, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products = fixtures.ManyProducts(500)
			for i, product := range s.Products {
				product["cancellation_policy"] = fixtures.Policy(7+extra, fixtures.Object{"type": "fixed_fee", "amount": 100 + i + extra})
			}
		}))
	}
	high, low, _ := diffSellers(t)
	diffSweep(t, "cheap", 1, true, priced(0))
	diffSweep(t, "dear", 2, true, priced(1))
	diffSweep(t, "high", 1, true, slices.Repeat([]rungs.Scorecard{high}, 200)...)
	diffSweep(t, "low", 2, true, slices.Repeat([]rungs.Scorecard{low}, 200)...)
	for _, tc := range [][4]string{{"cheap", "dear", "497 more changes", "ctv_00500"}, {"high", "low", "200 sellers:", "s199.example"}} {
		if output, words := diffRun(t, 1, "diff", tc[0], tc[1]); strings.Count(output, "\n") > 30 || !strings.Contains(words, tc[2]) {
			t.Errorf("want a short report with %q:\n%s", tc[2], output)
		}
		diffExpect(t, 1, "diff --verbose "+tc[0]+" "+tc[1], tc[3], "!more")
	}
}

func TestDiffAndHistoryKeepTextAsText(t *testing.T) {
	t.Chdir(t.TempDir())
	const hostile = "=1+1\x1b[2J<script>\u202e"
	named := func(s *fixtures.Seller) { s.Name, s.Products[0]["product_id"] = hostile, hostile }
	high, low := diffScore(t, fixtures.Full().With(named)), diffScore(t, fixtures.Full().With(named).Without("cancellation_policy"))
	high.Name, low.Name, high.Products[0].ID, low.Products[0].ID = hostile, hostile, hostile, hostile
	diffSweep(t, "all/old", 1, true, high, high)
	diffSweep(t, "all/new", 2, true, low, high)
	for _, format := range []string{"table", "markdown", "html", "json"} {
		unwanted := []string{"[2J", "!\x1b", "!\u202e"}
		if format == "markdown" || format == "html" {
			unwanted = append(unwanted, "!<script")
		}
		diffExpect(t, 1, "diff all/old all/new --format "+format, unwanted...)
		diffExpect(t, 0, "history all --format "+format, unwanted...)
	}
	diffExpect(t, 0, "history all --format csv", ",'=1+1", "!\x1b")
}

func TestHistory(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := diffSellers(t)
	diffSweep(t, "all/march", 3, false, high, low)
	diffSweep(t, "all/january", 1, true, high, high, low)
	diffSweep(t, "all/february", 2, true, high, locked, high)
	diffWrite(t, "all/notes.txt", nil)
	diffWrite(t, "all/spoilt/sweep.json", []byte("{"))
	_ = os.Symlink("march", "all/latest") // where links can be made
	diffExpect(t, 0, "history all", "Over 3 sweeps from 2026-01-01 to 2026-03-01, 1 of 3 sellers ended below an earlier rung and 1 rose.",
		"2026-01-01 2026-02-01 2026-03-01", "notes.txt", "spoilt is left out", "march is unfinished")
	diffExpect(t, 0, "history all --format markdown", "s1.example/mcp) | 4 | ? | 3 |", "s2.example/mcp) | 3 | 4 | . |")
	diffExpect(t, 0, "history all --format json", `"status": "auth_required", "ceiling": null`, `}, null ]`)
	diffRun(t, 0, "history", "all", "-o", "out.csv")
	if rows, err := csv.NewReader(bytes.NewReader(diffRead(t, "out.csv"))).ReadAll(); err != nil || len(rows) != 9 || strings.Join(rows[2][9:12], " ") != "auth_required  false" {
		t.Errorf("unexpected CSV: %q, %v", rows, err)
	}
	page, _ := diffRun(t, 0, "history", "all", "--format", "html")
	_, first, _ := strings.Cut(page, "<figure>")
	if first, _, _ = strings.Cut(first, "</figure>"); strings.Count(first, "<circle") != 2 || strings.Count(first, `class="gap"`) != 1 || strings.Contains(first, `class="path"`) {
		t.Errorf("want two points with a gap between them:\n%s", first)
	}

	for month := 4; month <= 60; month++ {
		diffSweep(t, fmt.Sprint("all/", month), month, true, high, low)
		if month > 6 && month%18 != 6 {
			continue
		}
		output, _ := diffRun(t, 0, "history", "all")
		for line := range strings.Lines(output) {
			if len(line) > 81 {
				t.Errorf("with %d sweeps, a line is too wide: %s", month, line)
			}
		}
	}
	diffExpect(t, 0, "history all", "4?3333 333333", "2026-03-01")
	diffExpect(t, 2, "history all/march", "is one sweep")
	diffExpect(t, 2, "history .", "there is no sweep")
	diffExpect(t, 2, "history out.csv", "cannot read the folder")
}

// BenchmarkDiffSweeps compares two sweeps in which every other seller got worse.
func BenchmarkDiffSweeps(b *testing.B) {
	high, low, _ := diffSellers(b)
	for _, sellers := range []int{2000, 20000} {
		b.Run(fmt.Sprint(sellers), func(b *testing.B) {
			old, new := filepath.Join(b.TempDir(), "old"), filepath.Join(b.TempDir(), "new")
			diffSweep(b, old, 1, true, slices.Repeat([]rungs.Scorecard{high}, sellers)...)
			diffSweep(b, new, 2, true, slices.Repeat([]rungs.Scorecard{high, low}, sellers/2)...)
			for b.Loop() {
				diffRun(b, 1, "diff", old, new)
			}
		})
	}
}
