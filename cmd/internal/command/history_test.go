package command

import (
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/rungs"
)

func csvRows(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestHistory(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	storeSweep(t, "all/march", 3, false, high, low)
	storeSweep(t, "all/january", 1, true, high, high, low)
	storeSweep(t, "all/february", 2, true, high, locked, high)
	writeFile(t, "all/notes.txt", "")
	writeFile(t, "all/spoilt/sweep.json", "{")
	_ = os.Symlink("march", "all/latest") // where links can be made

	expect(t, "history all", 0,
		"Over 3 sweeps from 2026-01-01 to 2026-03-01, 1 of 3 sellers ended below an earlier rung and 1 rose.",
		"2026-01-01 2026-02-01 2026-03-01", "notes.txt", "spoilt is left out", "march is unfinished")
	expect(t, "history all --format markdown", 0, "s1.example/mcp) | 4 | ? | 3! |", "s2.example/mcp) | 3 | 4 | . |")
	expect(t, "history all --format json", 0, `"status": "auth_required", "ceiling": null`,
		`"moved": "better" }, null ]`)
	expect(t, "history all -o out.pdf", 0, "wrote out.pdf")

	rows := csvRows(t, expect(t, "history all --format csv", 0))
	if len(rows) != 9 || strings.Join(rows[2][9:12], ",") != "auth_required,,false" {
		t.Errorf("unexpected CSV: %q", rows)
	}
	_, chart, _ := strings.Cut(expect(t, "history all --format html", 0), "<figure>")
	chart, _, _ = strings.Cut(chart, "</figure>")
	if strings.Count(chart, "<circle") != 2 || strings.Count(chart, `"gap"`) != 1 || strings.Contains(chart, `"path"`) {
		t.Errorf("want two points with a gap between them:\n%s", chart)
	}

	expect(t, "history all/march", 2, "is one sweep")
	expect(t, "history .", 2, "there is no sweep", "rungcheck sweep SOURCE")
	expect(t, "history out.pdf", 2, "cannot read the folder")
}

func TestHistoryDoesNotCallASellerSteadyWhoseFeeRose(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	dear := cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) {
		fee := fixtures.Object{"type": "percent_remaining", "rate": 0.9}
		s.Products[0]["cancellation_policy"] = fixtures.Policy(14, fee)
	}))
	hidden := cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) { s.HideSchemas = true }))
	storeSweep(t, "all/1", 1, true, high, high, high)
	storeSweep(t, "all/2", 2, true, locked, low, high)
	storeSweep(t, "all/3", 3, true, dear, locked, hidden)

	expect(t, "history all", 0, "1 of 3 sellers ended below an earlier rung and 0 rose; terms got worse at 1 more; "+
		"1 can no longer be scored, including 1 of those that fell; 1 moved with how much could be seen.", "4 ? 4!")
	expect(t, "history all --format html", 0, "Since 2026-03-01: rung 4 (Post-hoc), with worse terms.")
	expect(t, "history all --format csv", 0, "moved,worse,sandbox", "scored,4,false,,true,false")
}

func TestHistoryFitsATerminalHoweverManySweeps(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	storeSweep(t, "all/1", 1, true, high, high)
	storeSweep(t, "all/2", 2, true, high, locked)
	for month := 3; month <= 60; month++ {
		storeSweep(t, fmt.Sprint("all/", month), month, true, high, low)
		if month > 6 && month%18 != 6 {
			continue
		}
		for line := range strings.Lines(expect(t, "history all", 0)) {
			if len(line) > 81 {
				t.Errorf("with %d sweeps, a line is too wide: %s", month, line)
			}
		}
	}
	expect(t, "history all", 0, "4?3333 333333", "2026-03-01")
}

func TestASavedHistoryHasEverySellerAndThoseThatMovedFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	steady := slices.Repeat([]rungs.Scorecard{high}, 200)
	storeSweep(t, "all/1", 1, true, slices.Concat(steady, []rungs.Scorecard{high, high, low})...)
	storeSweep(t, "all/2", 2, true, slices.Concat(steady, []rungs.Scorecard{locked, low, high})...)
	expect(t, "history all", 0, "1 can no longer be scored", "s200.", "s201.", "s202.",
		"150 more sellers with --verbose")
	for _, format := range []string{"html", "markdown"} {
		page := expect(t, "history all --format "+format, 0)
		previous := 0
		for _, seller := range []int{201, 200, 202, 0, 99} {
			position := strings.Index(page, fmt.Sprintf("s%d.example", seller))
			if position <= previous {
				t.Errorf("in %s, seller %d is missing or out of place", format, seller)
			}
			previous = position
		}
	}
}

func TestHistoryTellsTwoBrandsApart(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	sweepInto(t, "all/1", fmt.Sprintf("url,brand\n%s,one.example\n%[1]s,two.example\n", farm.url(0)), nil)
	for _, format := range []string{"table", "html"} {
		expect(t, "history all --format "+format, 0, "2 sellers", "one.example", "two.example")
	}
}

func TestTheMarketSaysWhenOnlyTheMeasureMovedIt(t *testing.T) {
	t.Chdir(t.TempDir())
	high, _, _ := threeCards(t)
	earlier := high
	earlier.RubricVersion = 1
	earlier.Ceiling = 3
	storeSweep(t, "all/1", 1, true, earlier, earlier, high)
	storeSweep(t, "all/2", 2, true, high, high, high)
	expect(t, "history all --market", 0, "In the sweep 2, 2 sellers changed rung only because the measure changed.")
}

func TestTheMarket(t *testing.T) {
	t.Chdir(t.TempDir())
	high, low, locked := threeCards(t)
	hidden := cardOf(t, fixtures.Full().With(func(s *fixtures.Seller) { s.HideSchemas = true }))
	storeSweep(t, "all/1", 1, true, high, high, low, high)
	storeSweep(t, "all/2", 2, true, high, hidden, low, locked)

	var got struct {
		Market []struct {
			AtRung      []int `json:"at_rung"`
			Publishing  map[string]int
			Absent      map[string]int
			CouldNotSee map[string]int `json:"could_not_see"`
		}
	}
	if err := json.Unmarshal([]byte(expect(t, "history all --format json", 0)), &got); err != nil {
		t.Fatal(err)
	}
	var summary strings.Builder
	for _, sweep := range got.Market {
		fmt.Fprint(&summary, sweep.AtRung)
		for _, field := range []string{"plan_id", "cancellation_policy"} {
			fmt.Fprintf(&summary, " %d/%d/%d ", sweep.Publishing[field], sweep.Absent[field], sweep.CouldNotSee[field])
		}
	}
	if want := "[0 0 1 3 0] 4/0/0  3/1/0 [1 0 1 1 0] 2/0/2  2/1/1 "; summary.String() != want {
		t.Errorf("got %q, want %q", &summary, want)
	}

	sheet := expect(t, "history all --market --format csv", 0, "sellers,rung_1,", "plan_id_could_not_see")
	if rows := csvRows(t, sheet); len(rows) != 3 || strings.Join(rows[2][3:10], " ") != "4 1 0 1 1 0 1" {
		t.Errorf("unexpected CSV: %q", rows)
	}
	files := savedFiles(t, expect(t, "history all --format html", 0))
	if files["market.csv"] != sheet {
		t.Errorf("the page saves another CSV:\n%s", files["market.csv"])
	}
	for _, name := range []string{"rungs.svg", "plan_id.svg"} {
		var picture struct {
			XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		}
		if err := xml.Unmarshal([]byte(files[name]), &picture); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// savedFiles returns what a page's links save, by the file's name.
func savedFiles(t *testing.T, page string) map[string]string {
	t.Helper()
	files := map[string]string{}
	links := regexp.MustCompile(`download="(.+?)" href="data:[^,]+,(.+?)"`)
	for _, link := range links.FindAllStringSubmatch(page, -1) {
		content, err := base64.StdEncoding.DecodeString(html.UnescapeString(link[2]))
		if err != nil {
			t.Fatal(err)
		}
		files[link[1]] = string(content)
	}
	return files
}
