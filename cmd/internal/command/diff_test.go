package command

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

// lacks checks that none of the phrases is in a text, wherever its lines were broken.
func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("want no %q in:\n%s", phrase, text)
		}
	}
}

func cardOf(t testing.TB, seller *fixtures.Seller) rungs.Scorecard {
	t.Helper()
	result, err := vet.Typed(probe.Request{URL: fixtures.Start(t, seller).URL}, evidence.Options{}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return *result.Card
}

// threeCards returns the scorecards of a seller at rung 4, at rung 3 and locked.
func threeCards(t testing.TB) (high, low, locked rungs.Scorecard) {
	high = cardOf(t, fixtures.Full())
	low = cardOf(t, fixtures.Full().Without("cancellation_policy"))
	locked = cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = "not-given" }))
	return high, low, locked
}

// storeSweep writes a sweep of a month of 2026, in which card i is of https://s<i>.example/mcp.
// An unfinished one ends in a torn line.
func storeSweep(t testing.TB, dir string, month int, finished bool, cards ...rungs.Scorecard) {
	t.Helper()
	started := time.Date(2026, time.Month(month), 1, 6, 0, 0, 0, time.UTC)
	manifest := sweepdir.Manifest{FormatVersion: 1, Started: started}
	var lines, head strings.Builder
	for i, card := range cards {
		card.Target = fmt.Sprintf("https://s%d.example/mcp", i)
		card.Endpoint = card.Target
		card.ObservedAt = manifest.Started
		_ = report.WriteJSONLine(&lines, card) // a builder never fails
	}
	if finished {
		manifest.Finished = manifest.Started
		manifest.Found = &report.Sweep{Probed: len(cards)}
	} else {
		lines.WriteString(`{"format_version":1,"target":"https://torn`)
	}
	_ = report.WriteJSONLine(&head, manifest)
	writeFile(t, filepath.Join(dir, sweepdir.ManifestFile), head.String())
	writeFile(t, filepath.Join(dir, sweepdir.ScorecardsFile), lines.String())
}

func chargeShare(product fixtures.Object, rate float64) {
	product["cancellation_policy"] = fixtures.Policy(14, fixtures.Object{"type": "percent_remaining", "rate": rate})
}

func TestDiffTakesAnyMixOfFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo rung-4 --format json -o old.1 --evidence old.2 --exhibit old.3", 0)
	expect(t, "demo rung-3 --format json -o new.1 --evidence new.2 --exhibit new.3", 0)
	crlf := strings.ReplaceAll(readFile(t, "old.1"), "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	writeFile(t, "old.4", wide)
	writeFile(t, "old.5", "\ufeff"+readFile(t, "old.2"))
	for old := 1; old <= 5; old++ {
		expect(t, fmt.Sprintf("diff old.%d old.1", old), 0, "Nothing changed: the ceiling holds at rung 4")
		for new := 1; new <= 3; new++ {
			expect(t, fmt.Sprintf("diff old.%d new.%d", old, new), 1,
				"Worse: the ceiling fell from rung 4 (Post-hoc) to rung 3 (Envelope).",
				"was 25% of what is left; now the whole budget. 1 product: ctv_sport",
				"taken as one seller", "Prices are not compared")
		}
	}
	for _, name := range []string{"out.md", "out.html", "out.pdf", "out.json"} {
		expect(t, "diff old.1 new.1 -o "+name, 1, "wrote "+name)
	}
}

func TestDiffHoldsASellerToItsWrittenTerms(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Full().Without("cancellation_policy")
	before := fixtures.Start(t, seller).URL
	after := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { chargeShare(s.Products[0], 0.9) })).URL
	writeFile(t, "signed.yaml", "format_version: 1\nseller: "+before+"\ncancellation:\n"+
		"  - {notice: 14 days, fee: percent_remaining, percent: 25%, source: Order 4711, date: 2026-01-12}\n")
	expect(t, "probe "+before+" --answers signed.yaml -o old.json --evidence old.har --exhibit old.zip", 0)
	expect(t, "probe "+before+" -o same.json", 0)
	expect(t, "probe "+after+" -o new.json --evidence new.har", 0)
	for _, old := range []string{"old.json", "old.har", "old.zip"} {
		expect(t, "diff "+old+" same.json", 0, "Nothing changed", "held to those of OLD")
		for _, new := range []string{"new.json", "new.har"} {
			out := expect(t, "diff "+old+" "+new, 1,
				"Worse: the seller is in breach of what it gave in writing, though the ceiling rose",
				"promised 25% of what is left on 12 January 2026 (Order 4711); now 90% of what is left")
			lacks(t, out, "Better", "not the seller's doing")
		}
	}
}

func TestDiffRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, _ := threeCards(t)
	storeSweep(t, "sweep", 1, true, high, low)
	lines := strings.SplitAfter(readFile(t, "sweep/scorecards.jsonl"), "\n")
	first := lines[0]
	for name, text := range map[string]string{
		"a":          first,
		"b":          lines[1],
		"empty":      "",
		"page":       "<html>",
		"other":      `{"name":"x"}`,
		"array":      "[{}]",
		"zip":        "PK\x03\x04",
		"torn":       first[:900],
		"trimmed":    `{"format_version":1,"target":"https://s0.example/mcp","status":"scored","ceiling":4}`,
		"newer":      strings.Replace(first, `"format_version":1`, `"format_version":99`, 1),
		"huge":       strings.ReplaceAll(first, `"0.25"`, `"1e999999999"`),
		"stranger":   strings.ReplaceAll(first, "s0.example", "elsewhere.example"),
		"plain/file": "",
	} {
		writeFile(t, name, text)
	}
	for args, want := range map[string]string{
		"a":                                     "takes two",
		"a b":                                   "add --same-seller",
		"a empty":                               "it is empty",
		"a page":                                "not an evidence file",
		"a other":                               "not an evidence file",
		"a array":                               "JSON array",
		"a zip":                                 "cannot read zip",
		"a torn":                                "cut short",
		"a trimmed":                             "lacks parts",
		"a huge":                                "edited",
		"a newer":                               "upgrade rungcheck",
		"a missing":                             "cannot read missing",
		"a plain":                               "no sweep",
		"stranger sweep":                        "no seller in common",
		"a sweep --same-seller":                 "one seller on each side",
		"- -":                                   "only one",
		"a a --format csv":                      `no format "csv"`,
		"a a -o a":                              "overwrite",
		"sweep sweep -o sweep/scorecards.jsonl": "overwrite",
	} {
		expect(t, "diff "+args, 2, want)
	}
	expect(t, "diff a b --same-seller", 1, "taken as one seller")
	expect(t, "diff b sweep", 0, "Nothing changed", "Only this seller is compared")
}

func TestDiffKeepsTheAgentsOfOnePlatformApart(t *testing.T) {
	t.Chdir(t.TempDir())
	platform := fixtures.Start(t, fixtures.Full()).URL
	for _, agent := range []string{"north-media-group-us", "south-media-group-us", "n", "s"} {
		expect(t, fmt.Sprintf("probe %s?agent=%s -o %[2]s.json", platform, agent), 0)
	}
	out := shell{}.run(t, "diff", "north-media-group-us.json", "south-media-group-us.json")
	out.want(t, 2, "different sellers")
	lacks(t, out.err, "media-group")
	expect(t, "diff n.json s.json", 2, "different sellers")
	expect(t, "diff north-media-group-us.json south-media-group-us.json --same-seller", 0, "Nothing changed")
}

func TestDiffOfSweeps(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	storeSweep(t, "jan", 1, true, high, high, low)
	storeSweep(t, "worse", 2, true, locked, low, high)
	storeSweep(t, "dark", 2, true, locked, high, low)
	storeSweep(t, "shut", 2, true, locked, locked)
	storeSweep(t, "fewer", 2, true, high, high)
	storeSweep(t, "killed", 2, false, high, high)

	out := expect(t, "diff jan worse", 1,
		"1 of 3 sellers got worse; visibility was lost at 1 seller; something got better at 1.",
		"Worse: 1 seller - Harbourlight Media (https://s1.example/mcp)")
	lacks(t, out, "NEW is older")
	expect(t, "diff jan dark", 3, "None of 3 sellers got worse", "wants credentials")
	lacks(t, expect(t, "diff dark jan", 0, "Visibility gained", "NEW is older than OLD"), "Better")
	expect(t, "diff dark dark", 0, "Nothing changed", "1 seller could not be scored either time")
	lacks(t, expect(t, "diff shut shut", 0, "no terms to compare"), "Nothing changed")
	expect(t, "diff jan fewer", 0, "s2.example", "now not listed")
	expect(t, "diff jan killed", 3, "killed is unfinished", "s2.example")
	expect(t, "diff jan killed/scorecards.jsonl", 3, "killed is unfinished")
}

func TestASellerThatWasNeverScoredIsNotSaidToBeNoWorse(t *testing.T) {
	t.Chdir(t.TempDir())
	high, _, locked := threeCards(t)
	storeSweep(t, "shut", 1, true, locked, locked)
	storeSweep(t, "shut-and-new", 2, true, locked, locked, high)
	expect(t, "diff shut shut-and-new", 0, "No seller could be compared")

	storeSweep(t, "half", 1, true, locked, high)
	storeSweep(t, "half-and-new", 2, true, locked, high, high)
	expect(t, "diff half half-and-new", 0, "Nothing got worse at the 1 seller that could be scored")
}

func TestSellersThatShareAChangeAreListedTogetherWhateverTheirRungsDid(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, _ := threeCards(t)
	remeasured := high
	remeasured.Governance = "https://governance.example/mcp"
	storeSweep(t, "jan", 1, true, high, low)
	storeSweep(t, "feb", 2, true, remeasured, remeasured)
	expect(t, "diff jan feb", 0, "Changed rubric or scope: 2 sellers", "- 2 sellers:")
}

func TestAnImpliedPlanLinkIsNotSaidToHaveBeenMet(t *testing.T) {
	t.Chdir(t.TempDir())
	hidden := cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) { s.HideSchemas = true }))
	storeSweep(t, "jan", 1, true, hidden)
	storeSweep(t, "feb", 2, true, cardOf(t, fixtures.Full().Without("plan_id")))
	expect(t, "diff jan feb --verbose", 1, "(plan_id): was implied by its governance, not shown; now not published")
}

func TestDiffAsJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	storeSweep(t, "old", 1, true, high, high)
	storeSweep(t, "new", 2, true, locked, low)
	var got struct {
		FormatVersion int `json:"format_version"`
		Result        string
		Counts        map[string]int
		Sellers       []struct {
			Target  string
			New     struct{ Ceiling *int }
			Changes []struct{ Kind, ID, Subject, Old, New string }
		}
	}
	out := expect(t, "diff old new --format json", 1)
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	worse, dark := got.Sellers[0], got.Sellers[1]
	summary := fmt.Sprintln(got.FormatVersion, got.Result, got.Counts["lost_visibility"],
		worse.Target, *worse.New.Ceiling, worse.Changes[0], dark.New.Ceiling)
	const want = "1 worse 1 https://s1.example/mcp 3 " +
		"{worse ceiling Ceiling rung 4 (Post-hoc) rung 3 (Envelope)} <nil>\n"
	if summary != want {
		t.Errorf("got %s from:\n%s", summary, out)
	}
}

func TestDiffNamesWhatMovedTheCeiling(t *testing.T) {
	t.Chdir(t.TempDir())
	news := fixtures.BareProduct("ctv_news", "News")
	extend := func(mode string) func(*fixtures.Seller) {
		return func(s *fixtures.Seller) {
			actions := s.Products[0]["allowed_actions"].([]fixtures.Object)
			s.Products[0]["allowed_actions"] = append(actions, fixtures.Action("extend_flight", mode))
		}
	}
	for dir, change := range map[string]func(*fixtures.Seller){
		"old":     func(*fixtures.Seller) {},
		"low":     func(s *fixtures.Seller) { s.Products = append(s.Products, news) },
		"added":   extend("conditional_self_serve"),
		"garbled": extend("by_fax"),
	} {
		storeSweep(t, dir, 1, true, cardOf(t, fixtures.Full().With(change)))
	}
	expect(t, "diff old low", 1,
		"1 product on a lower rung, not seen before (ctv_news)", "newly offered. 1 product: ctv_news")
	lacks(t, expect(t, "diff old added", 1, "(extend_flight): was not offered;", "1 product: ctv_prime"), "Better")
	lacks(t, expect(t, "diff added garbled", 1, "rose only because a term was withdrawn"), "Better")
}

func TestATerminalCutsALongDiffAndASavedPageDoesNot(t *testing.T) {
	t.Chdir(t.TempDir())
	priced := func(extra int) rungs.Scorecard {
		return cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products = fixtures.ManyProducts(500)
			for i, product := range s.Products {
				fee := fixtures.Object{"type": "fixed_fee", "amount": 100 + i + extra}
				product["cancellation_policy"] = fixtures.Policy(7+extra, fee)
			}
		}))
	}
	high, low, _ := threeCards(t)
	storeSweep(t, "cheap", 1, true, priced(0))
	storeSweep(t, "dear", 2, true, priced(1))
	storeSweep(t, "high", 1, true, slices.Repeat([]rungs.Scorecard{high}, 200)...)
	storeSweep(t, "low", 2, true, slices.Repeat([]rungs.Scorecard{low}, 200)...)
	for _, test := range []struct{ sides, brief, least string }{
		{"cheap dear", "now a fee of 600", "now a fee of 101"},
		{"high low", "200 sellers:", "s99.example"},
	} {
		out := expect(t, "diff "+test.sides, 1, test.brief)
		lacks(t, out, test.least)
		if strings.Count(out, "\n") > 36 {
			t.Errorf("want a short report:\n%s", out)
		}
		for _, whole := range []string{"--verbose", "--format markdown", "--format html"} {
			lacks(t, expect(t, "diff "+test.sides+" "+whole, 1, test.least), "--verbose", "the full report")
		}
	}
}

func TestATerminalNamesTheWorseSellersAndPutsMoneyFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"update_targeting", "update_pacing", "update_bidding", "update_keywords", "add_packages"}
	seller := func(mode string, rate float64, lacking ...string) rungs.Scorecard {
		return cardOf(t, fixtures.Full().Without(lacking...).With(func(s *fixtures.Seller) {
			actions := s.Products[0]["allowed_actions"].([]fixtures.Object)
			for _, name := range names {
				actions = append(actions, fixtures.Action(name, mode))
			}
			s.Products[0]["allowed_actions"] = actions
			chargeShare(s.Products[0], rate)
		}))
	}
	storeSweep(t, "old", 1, true, slices.Repeat([]rungs.Scorecard{seller("self_serve", 0.25, "revision")}, 16)...)
	storeSweep(t, "new", 2, true, slices.Repeat([]rungs.Scorecard{seller("requires_approval", 0.9)}, 16)...)
	wanted := []string{"16 of 16 sellers got worse", "was 25% of what is left; now 90%", "although the ceiling rose"}
	for i := range 16 {
		wanted = append(wanted, fmt.Sprintf("//s%d.example", i))
	}
	expect(t, "diff old new", 1, wanted...)
}

func TestDiffAndHistoryKeepTextAsText(t *testing.T) {
	t.Chdir(t.TempDir())
	const hostile = "=1+1\x1b[2J<script>\u202e"
	high, low, _ := threeCards(t)
	for _, card := range []*rungs.Scorecard{&high, &low} {
		card.Name = hostile
		card.Products[0].ID = hostile
		card.Fields[0].Name = hostile
	}
	storeSweep(t, "all/old", 1, true, high, high)
	storeSweep(t, "all/new", 2, true, low, high)
	for _, format := range []string{"table", "markdown", "html", "json"} {
		unwanted := []string{"\x1b", "\u202e"}
		if format == "markdown" || format == "html" {
			unwanted = append(unwanted, "<script")
		}
		lacks(t, expect(t, "diff all/old all/new --format "+format, 1, "[2J"), unwanted...)
		lacks(t, expect(t, "history all --format "+format, 0, "[2J"), unwanted...)
	}
	lacks(t, expect(t, "history all --format csv", 0, ",'=1+1"), "\x1b")
	lacks(t, expect(t, "history all --market --format csv", 0, ",'=1+1"), "\x1b")
}

func benchmarkDiff(b *testing.B, old, new []rungs.Scorecard) {
	b.Chdir(b.TempDir())
	storeSweep(b, "old", 1, true, old...)
	storeSweep(b, "new", 2, true, new...)
	system := System{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }}
	for b.Loop() {
		if code := Run(b.Context(), []string{"diff", "old", "new"}, system); code != 1 {
			b.Fatalf("exit code %d", code)
		}
	}
}

// BenchmarkDiffSweeps compares two sweeps in which every other seller got worse.
func BenchmarkDiffSweeps(b *testing.B) {
	high, low, _ := threeCards(b)
	for _, sellers := range []int{2000, 20000} {
		b.Run(fmt.Sprint(sellers), func(b *testing.B) {
			old := slices.Repeat([]rungs.Scorecard{high}, sellers)
			benchmarkDiff(b, old, slices.Repeat([]rungs.Scorecard{high, low}, sellers/2))
		})
	}
}

// BenchmarkDiffTerms compares two catalogues in which every product has a fee of its own, and each rose.
func BenchmarkDiffTerms(b *testing.B) {
	for _, products := range []int{5000, 25000} {
		catalogue := func(extra float64) []rungs.Scorecard {
			seller := fixtures.Full()
			seller.Products = fixtures.ManyProducts(products)
			for i, product := range seller.Products {
				chargeShare(product, extra+float64(i)/100000)
			}
			return []rungs.Scorecard{cardOf(b, seller)}
		}
		b.Run(fmt.Sprint(products), func(b *testing.B) { benchmarkDiff(b, catalogue(0.1), catalogue(0.2)) })
	}
}
