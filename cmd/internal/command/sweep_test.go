package command

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
	"rungcheck/report"
	"rungcheck/rungs"
)

func TestSweepEvidenceGivesTheSameScorecards(t *testing.T) {
	list := ""
	dir := filepath.Join(t.TempDir(), "new", "folder")
	for _, demo := range fixtures.Demos {
		list += fixtures.Start(t, demo.Seller()).URL + "\n"
	}
	shell{stdin: list + list}.run(t, "sweep", "-", "--out", dir, "--allow-private", "--budget", "50000").
		want(t, 0, "1 wanting credentials", "11 duplicates")
	for target, line := range finishedSweep(t, dir, len(fixtures.Demos)) {
		var again rungs.Scorecard
		rescored := shell{}.run(t, "score", filepath.Join(dir, line.Listing.Evidence), "--format", "json")
		if err := json.Unmarshal([]byte(rescored.out), &again); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(line.Scorecard, again, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
			t.Errorf("%s:\n%s", target, diff)
		}
	}
	m, _ := sweepdir.ReadManifest(dir)
	// The seller that hides its schemas, the one on A2A and the one on AAMP could not be seen.
	want := report.FieldTally{
		Name:    "paused",
		Sellers: map[report.Showing]int{report.Published: 7, report.Absent: 1, report.Unseen: 3},
	}
	if diff := cmp.Diff(want, m.Found.Fields[5]); diff != "" {
		t.Error(diff)
	}
	want = report.FieldTally{
		Name:    "cancellation_policy",
		Sellers: map[report.Showing]int{report.Published: 6, report.InPart: 2, report.Absent: 2, report.Unseen: 1},
	}
	if diff := cmp.Diff(want, m.Found.Fields[2]); diff != "" {
		t.Error(diff)
	}
}

func TestSweepKeepsEachSecretToItsSeller(t *testing.T) {
	const token, key = "north-0123456789", "key-in-url-0123456789"
	north := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = token }))
	open := fixtures.Start(t, fixtures.Full())
	unset := fixtures.Start(t, fixtures.Full())
	first := fixtures.Start(t, fixtures.Full())
	second := fixtures.Start(t, fixtures.Full())
	list := "url,token_env,name,mood\n" +
		north.URL + ",NORTH,</script><b>\n" +
		open.URL + "?key=" + key + ",," + open.URL + "/?key=" + key + "\n" +
		unset.URL + "?key=" + key + ",UNSET\n" +
		first.URL + ",BOTH\n" +
		second.URL + ",BOTH\n" +
		"to follow\n"
	dir := filepath.Join(t.TempDir(), "out")
	call := shell{stdin: list, env: map[string]string{"NORTH": token, "BOTH": token}}
	screen := call.run(t, "sweep", "-", "--out", dir, "--allow-private")
	screen.want(t, 0, "line 4: ", "UNSET is not set", "line 5: ", "line 6: ", "BOTH is also named")
	screen.want(t, 0, "line 7: ", "not used: mood", "4 unusable")
	if card := finishedSweep(t, dir, 2)[north.URL]; card.Ceiling != 4 || card.SeenAs.Anonymous {
		t.Errorf("north: rung %d as %s", card.Ceiling, card.SeenAs.Summary)
	}
	if calls := len(unset.Calls()) + len(first.Calls()) + len(second.Calls()); calls > 0 {
		t.Errorf("%d calls went to sellers whose rows cannot be used", calls)
	}
	for _, call := range open.Calls() {
		if strings.Contains(fmt.Sprint(call.Header), token) {
			t.Error("one seller was sent another's token")
		}
	}
	all := screen.out + screen.err
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		all += path
		if !entry.IsDir() {
			all += readFile(t, path)
		}
		return nil
	})
	if strings.Contains(all, token) || strings.Contains(all, key) {
		t.Error("a secret was printed or saved")
	}
	index := readFile(t, dir, sweepdir.IndexFile)
	if strings.Contains(index, "</script><b>") || !strings.Contains(index, "UNSET is not set") {
		t.Error("the index holds a listing's markup, or lacks the bad rows")
	}
}

func TestSweepRefusesPrivateAddresses(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full())
	dir := t.TempDir()
	shell{}.run(t, "sweep", seller.URL, "--out", dir).want(t, 0, "1 at a private address", "--allow-private")
	if card := finishedSweep(t, dir, 1)[seller.URL]; card.Status != rungs.Blocked || len(seller.Calls()) > 0 {
		t.Errorf("status %s after %d calls", card.Status, len(seller.Calls()))
	}
}

func TestSweepExitsByItsWorstSellerOrRow(t *testing.T) {
	full := fixtures.Start(t, fixtures.Full()).URL
	bare := fixtures.Start(t, fixtures.Full().Without("allowed_actions")).URL
	for list, code := range map[string]int{full: 0, full + "\nto follow": 3, full + "\nto follow\n" + bare: 1} {
		shell{stdin: list}.run(t, "sweep", "-", "--out", t.TempDir(), "--allow-private", "--min-rung", "3").
			want(t, code, "holds for 1 seller")
	}
}

func TestSweepReadsAnswersBesideTheList(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	folder := t.TempDir()
	dir := t.TempDir()
	har := filepath.Join(folder, "a.har")
	shell{}.run(t, "probe", farm.url(0), "--evidence", har).want(t, 0)
	shell{}.run(t, "answers", har, "-o", filepath.Join(folder, "a.yaml")).want(t, 0)
	list := writeFile(t, filepath.Join(folder, "list.csv"),
		fmt.Sprintf("url,answers\n%s,a.yaml\n%s,a.yaml\n%s,gone.yaml\n", farm.url(0), farm.url(1), farm.url(2)))
	shell{}.run(t, "sweep", list, "--out", dir, "--allow-private").
		want(t, 0, "line 3: ", "these answers are for", "line 4: ", "gone.yaml")
	if card := finishedSweep(t, dir, 1)[farm.url(0)]; card.Documented != 4 {
		t.Errorf("documented rung %d, want 4", card.Documented)
	}
}

func startRegistry(t *testing.T, agents *[]fixtures.Object) string {
	t.Helper()
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fixtures.WriteJSON(w, http.StatusOK, fixtures.Object{"agents": *agents})
	}))
	t.Cleanup(registry.Close)
	return registry.URL
}

func TestSweepOfTheRegistryProbesOnlySalesAgents(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	governor := fixtures.Start(t, fixtures.Governor(30))
	dir := t.TempDir()
	agents := []fixtures.Object{
		{"url": governor.URL, "type": "governance", "name": "Ledgerline"},
		{"url": farm.url(9), "type": "signals"},
	}
	notes := []string{
		"It names an older release than the 3.1 scored here.",
		"It names no exact release, and 3.1 is scored here.",
		"",
	}
	for n, version := range []string{"3.0", "3", "3.1"} {
		badges := fixtures.Object{"verified_role_versions": fixtures.Object{"media-buy": []string{version}}}
		agents = append(agents, fixtures.Object{"url": farm.url(n), "type": "sales", "compliance": badges})
	}
	shell{}.run(t, "sweep", "registry", "--registry-url", startRegistry(t, &agents), "--out", dir, "--allow-private").
		want(t, 0, "1 governance, 1 signals")
	cards := finishedSweep(t, dir, 3)
	for n, note := range notes {
		if card := cards[farm.url(n)]; card.Ceiling != 4 || card.Listing.Badges[0].Note != note {
			t.Errorf("seller %d: rung %d, badges %+v", n, card.Ceiling, card.Listing.Badges)
		}
	}
	if len(governor.Calls()) > 0 || !strings.Contains(readFile(t, dir, sweepdir.IndexFile), "Ledgerline") {
		t.Error("the governance agent was probed, or is not listed")
	}
}

// interruptSweep sweeps one seller at a time, and presses Ctrl-C when the nth is reached.
func interruptSweep(t *testing.T, farm *sellerFarm, n int, stdin string, args ...string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	farm.onArrival(func(call context.Context, arrived int) {
		if arrived == n {
			interrupt()
			<-call.Done()
		}
	})
	shell{ctx: ctx, stdin: stdin}.run(t, append(args, "--concurrency", "1")...).
		want(t, ExitInterrupted, "the same command resumes")
	farm.onArrival(nil)
}

func TestSweepResumesAndRepairs(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	call := shell{stdin: farm.list(6)}
	args := []string{"sweep", "-", "--out", dir, "--allow-private"}
	interruptSweep(t, farm, 4, call.stdin, args...)
	saved := readFile(t, dir, sweepdir.ScorecardsFile)
	lines := readCards(t, saved)
	if len(lines) != 4 {
		t.Fatalf("%d sellers were saved, want the 4 that finished", len(lines))
	}

	call.run(t, append(args, "--brief", "audio")...).want(t, 2, "unfinished sweep", "--brief not given")
	call.run(t, args[:4]...).want(t, 2, "--allow-private given")
	shell{stdin: farm.list(5)}.run(t, args...).want(t, 2, "other sellers (from standard input)")
	if readFile(t, dir, sweepdir.ScorecardsFile) != saved {
		t.Fatal("a refused sweep changed the folder")
	}

	// A torn last line, evidence that a power cut emptied, and leftovers.
	writeFile(t, filepath.Join(dir, sweepdir.ScorecardsFile), saved[:len(saved)-1])
	writeFile(t, filepath.Join(dir, lines[1].Listing.Evidence), "")
	for _, name := range []string{
		".rungcheck-1",
		"evidence/.rungcheck-2",
		"evidence/gone-" + strings.Repeat("a", 24) + ".har",
	} {
		writeFile(t, filepath.Join(dir, name), "{")
	}
	call.run(t, append(args, "--timeout", "30s")...).want(t, 0, "2 done, 4 to go")
	cards := finishedSweep(t, dir, 6)
	again := []string{lines[1].Target, lines[3].Target, farm.url(4)} // lines are in the order that they finished
	for n := range 6 {
		want := 1
		if slices.Contains(again, farm.url(n)) {
			want = 2
		}
		if farm.timesProbed(n) != want || cards[farm.url(n)].Status != rungs.Scored {
			t.Errorf("seller %d is %s after %d probes, want %d", n, cards[farm.url(n)].Status, farm.timesProbed(n),
				want)
		}
	}

	finished := readFile(t, dir, sweepdir.ScorecardsFile)
	if screen := call.run(t, args...).want(t, 2, "finished on 20"); screen.out != "" ||
		readFile(t, dir, sweepdir.ScorecardsFile) != finished {
		t.Error("a finished sweep was shown again, or changed")
	}
}

func TestSweepResumesARegistryThatChanged(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	listed := func(numbers ...int) (agents []fixtures.Object) {
		for _, n := range numbers {
			agents = append(agents, fixtures.Object{"url": farm.url(n), "type": "sales"})
		}
		return agents
	}
	agents := listed(0, 1, 2)
	args := []string{"sweep", "registry", "--registry-url", startRegistry(t, &agents), "--out", dir, "--allow-private"}
	interruptSweep(t, farm, 2, "", args...)
	agents = listed(3, 2, 1)
	shell{}.run(t, args...).want(t, 0, "2 done, 2 to go")
	finishedSweep(t, dir, 4)
}

func TestSweepOfPublishersProbesASharedAgentOnce(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	news := startPublisher(t, 405, farm.url(0), farm.url(1))
	sport := startPublisher(t, 403, farm.url(1), farm.url(2))
	empty := startPublisher(t, 404)
	args := []string{"sweep", news, sport, empty, "--out", dir, "--allow-private"}
	interruptSweep(t, farm, 2, "", args...)
	shell{}.run(t, args...).want(t, 0, "3 done, 1 to go", "2 publishers")
	cards := finishedSweep(t, dir, 4)
	card := cards[empty]
	if card.Status != rungs.ProtocolError || !strings.Contains(card.Listing.Note, "names no sales agent") {
		t.Errorf("the site without agents is %s: %s", card.Status, card.Listing.Note)
	}
	if farm.timesProbed(1) != 1 || cards[farm.url(2)].Listing.Publisher == "" ||
		strings.Count(readFile(t, dir, sweepdir.PublishersFile), "\n") != 2 {
		t.Errorf("the shared agent was probed %d times; publishers:\n%s", farm.timesProbed(1),
			readFile(t, dir, sweepdir.PublishersFile))
	}
}

func TestSweepHoldsItsFolder(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	args := []string{"sweep", farm.url(0), "--out", dir, "--allow-private"}
	second := make(chan screen, 1)
	farm.onArrival(func(context.Context, int) {
		farm.onArrival(nil)
		second <- shell{}.run(t, args...)
	})
	shell{}.run(t, args...).want(t, 0)
	(<-second).want(t, 2, "another sweep is running")
	finishedSweep(t, dir, 1)
}

func TestSweepMistakesLeaveNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	writeFile(t, "mine/index.html", "mine")
	writeFile(t, "newer/sweep.json", `{"format_version": 2}`)
	writeFile(t, "list.txt", farm.list(1))
	writeFile(t, "bad.txt", "https://\n")
	for line, phrase := range map[string]string{
		"list.txt":                            "--out",
		"--out out":                           "takes a source",
		"list.txt --out mine":                 "holds other things",
		"list.txt --out newer":                "upgrade rungcheck",
		"list.txt --out list.txt":             "as a folder",
		"lsit.txt --out out":                  "there is no file lsit.txt",
		"list.md --out out":                   "cannot read list.md",
		"bad.txt --out out":                   "no seller that can be probed",
		"- --out out":                         "standard input",
		"list.txt --out out --concurrency 0":  "from 1 to",
		"list.txt --out out --brand a_b":      "must be a domain",
		"list.txt --out out --registry-url x": "goes with the source registry",
		"list.txt --out out --token-env T":    "no flag --token-env",
	} {
		shell{}.run(t, strings.Fields("sweep --allow-private "+line)...).want(t, 2, phrase)
	}
	mine, _ := os.ReadDir("mine")
	if _, err := os.Stat("out"); err == nil || len(mine) != 1 || farm.timesProbed(0) > 0 {
		t.Errorf("a refused sweep made its folder (%v), changed another (%v) or probed", err, mine)
	}
}

func TestSweepProgressLine(t *testing.T) {
	// Of 500 done, 400 were resumed: the estimate rests on this run's 100.
	if got, want := progressLine(500, 1500, 100, 10*time.Second), "Probed 500 of 2000, about 2m30s left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
