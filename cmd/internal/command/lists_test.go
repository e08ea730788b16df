package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
)

func TestEachRowIsScoredForItsOwnBuy(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	writeFile(t, "plan.csv", "url,products,budget,currency,start,end,flight_days\n"+
		farm.url(0)+",ctv_prime,50000,EUR,2027-03-01,2027-03-10,\n"+
		farm.url(1)+",,8000,,,,60\n"+
		farm.url(2)+",,,,,,\n")
	want := map[string]evidence.Options{
		farm.url(0): {
			Products: []string{"ctv_prime"},
			Budget:   &evidence.Budget{Amount: "50000", Currency: "EUR", FlightDays: 10, UnnoticedDays: 5},
		},
		farm.url(1): {Budget: &evidence.Budget{Amount: "8000", FlightDays: 60, UnnoticedDays: 5}},
		farm.url(2): {},
	}
	compared := shell{}.run(t, "probe", "--list", "plan.csv", "--unnoticed-days", "5", "--format", "json").want(t, 0)
	shell{}.run(t, "sweep", "plan.csv", "--unnoticed-days", "5", "--out", "out", "--allow-private").want(t, 0)
	for _, lines := range []string{compared.out, readFile(t, "out", sweepdir.ScorecardsFile)} {
		got := map[string]evidence.Options{}
		for _, line := range readCards(t, lines) {
			got[line.Target] = evidence.Options{Products: line.Options.Products, Budget: line.Options.Budget}
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	}
	shell{stdin: farm.list(2)}.run(t, "probe", "--list", "-", "--flight-days", "9").want(t, ExitUsage, "--budget")
}

func TestEachRowSendsItsOwnCredentials(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "secret.txt"), "\ufeffwombat-0123456789\r\n")
	for _, test := range []struct{ columns, cells, header, want string }{
		{"token_file", "secret.txt", "Authorization", "Bearer wombat-0123456789"},
		{"header", "X-Api-Key: file:secret.txt", "X-Api-Key", "wombat-0123456789"},
		{"header", "X-Api-Key: env:KEY", "X-Api-Key", "numbat-0123456789"},
		{"basic_user,basic_password_env", "me,KEY", "Authorization", "Basic bWU6bnVtYmF0LTAxMjM0NTY3ODk="},
		{"tenant", "north", "X-Adcp-Tenant", "north"},
	} {
		seller := fixtures.Start(t, fixtures.Full())
		list := writeFile(t, filepath.Join(folder, "list.csv"),
			fmt.Sprintf("url,%s\n%s,%s\n", test.columns, seller.URL, test.cells))
		shell{env: map[string]string{"KEY": "numbat-0123456789"}}.run(t, "probe", "--list", list).want(t, 0)
		if got := seller.Calls()[0].Header.Get(test.header); got != test.want {
			t.Errorf("%s: sent %q, want %q", test.columns, got, test.want)
		}
	}
}

func TestScoreComparesSeveralFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence low.har", 0)
	expect(t, "demo rung-4 --budget 50000 --exhibit high.zip", 0)
	alone := expect(t, "score high.zip --format json", 0) + expect(t, "score low.har --format json", 0)
	compared := readCards(t, expect(t, "score low.har high.zip --format json --exhibit signed.zip", 0))
	if len(compared) != 2 || compared[0].Ceiling != 4 || compared[0].Options.Budget == nil {
		t.Fatalf("the better seller does not come first, with its own budget: %+v", compared)
	}
	for _, card := range compared {
		if !strings.Contains(alone, card.EvidenceSHA256) {
			t.Errorf("%s rests on other evidence than it does alone", card.Name)
		}
	}
	expect(t, "verify signed-low.zip", 0)
	expect(t, "verify signed-high.zip", 0)

	expect(t, "score low.har high.zip --min-rung 3", 1, "--min-rung 3 fails")
	expect(t, "score high.zip absent.har", 3, "left out of the comparison: cannot read absent.har")
	expect(t, "score low.har high.zip --budget plenty", ExitUsage, `rungcheck: the budget "plenty"`)
	expect(t, "score low.har high.zip --answers low.har", ExitUsage, "for one seller only")
	expect(t, "score low.har signed-low.zip --exhibit signed.zip", ExitUsage, "named twice")
	if _, err := os.Stat("signed-signed-low.zip"); err == nil {
		t.Error("a file was written before the refusal")
	}
}

func TestScoreAddsARecordingOfTheGovernanceAgent(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Start(t, fixtures.Full()).URL
	governor := fixtures.Start(t, fixtures.Governor(30)).URL
	expect(t, "probe "+seller+" --evidence seller.har", 0)
	shell{}.run(t, "probe", governor, "--evidence", "governor.har")

	expect(t, "score seller.har --min-rung 5", 3)
	expect(t, "score seller.har --governance governor.har --min-rung 5 --evidence both.har", 0)
	expect(t, "score both.har --min-rung 5", 0)
	expect(t, "score seller.har --governance governor.har --evidence governor.har", ExitUsage, "named twice")
}
