package command

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
	"rungcheck/rungs"
)

// resumable is a sweep of three sellers, of which the first has files and cells to change.
type resumable struct {
	farm *sellerFarm
	args []string
}

const (
	schemaFile  = "schemas/media-buy/get-products-response.json"
	rightToken  = "right-0123456789"
	firstAnswer = "cancellation:\n  - {notice: 0 days, fee: none, source: IO 7, date: 2026-01-05}\n"
)

func (r resumable) writeList(t *testing.T, cells string) {
	t.Helper()
	list := "url,token_file,answers,name,products,budget\n" +
		r.farm.url(0) + ",token,terms.yaml," + cells + "\n" +
		r.farm.url(1) + ",other-token\n" +
		r.farm.url(2) + ",other-token\n"
	writeFile(t, "list.csv", list)
}

func (r resumable) writeAnswers(t *testing.T, terms string) {
	t.Helper()
	writeFile(t, "terms.yaml", fmt.Sprintf("format_version: 1\nseller: %s\n%s", r.farm.url(0), terms))
}

// interruptedSweep leaves the first two sellers done, in the folder "resumed".
func interruptedSweep(t *testing.T) resumable {
	t.Helper()
	t.Chdir(t.TempDir())
	seller := fixtures.Full().Without("cancellation_policy")
	seller.Token = rightToken
	r := resumable{
		farm: startFarm(t, seller),
		args: strings.Fields("sweep list.csv --allow-private --min-rung 4 --schemas schemas --out"),
	}
	writeFile(t, schemaFile, "{}")
	writeFile(t, "token", rightToken)
	writeFile(t, "other-token", rightToken)
	r.writeAnswers(t, firstAnswer)
	r.writeList(t, "North,,")
	interruptSweep(t, r.farm, 2, "", append(r.args, "resumed")...)
	return r
}

// results returns what a finished sweep says of each seller, less what differs between any two runs.
func results(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, line := range readCards(t, readFile(t, dir, sweepdir.ScorecardsFile)) {
		found[line.Target] = fmt.Sprintf("%s %s %d %d %v %+v %+v", line.Listing.Name, line.Status, line.Ceiling,
			line.Documented, line.Options.Products, line.Options.Budget, line.Schemas)
	}
	return found
}

func TestAResumedSweepGivesWhatAFreshOneWould(t *testing.T) {
	for name, change := range map[string]func(*testing.T, resumable){
		"corrected answers": func(t *testing.T, r resumable) { r.writeAnswers(t, "") },
		"broken answers":    func(t *testing.T, r resumable) { r.writeAnswers(t, "cancellation: [") },
		"another token":     func(t *testing.T, _ resumable) { writeFile(t, "token", "wrong-0123456789") },
		"another name":      func(t *testing.T, r resumable) { r.writeList(t, "South,,") },
		"other products":    func(t *testing.T, r resumable) { r.writeList(t, "North,ctv_prime,") },
		"a budget":          func(t *testing.T, r resumable) { r.writeList(t, "North,,50000") },
		"other schemas":     func(t *testing.T, _ resumable) { writeFile(t, schemaFile, `{"required": ["absent"]}`) },
	} {
		t.Run(name, func(t *testing.T) {
			r := interruptedSweep(t)
			before := readCards(t, readFile(t, "resumed", sweepdir.ScorecardsFile))[0]
			evidence := readFile(t, "resumed", before.Listing.Evidence)
			outdated := results(t, "resumed")[before.Target]

			change(t, r)
			resumed := shell{}.run(t, append(r.args, "resumed")...)
			fresh := shell{}.run(t, append(r.args, "fresh")...)
			if resumed.code != fresh.code {
				t.Errorf("the resumed sweep exits %d, and a fresh one %d", resumed.code, fresh.code)
			}
			want := results(t, "fresh")
			if want[before.Target] == outdated {
				t.Fatalf("the change makes no difference: %s", outdated)
			}
			if diff := cmp.Diff(want, results(t, "resumed")); diff != "" {
				t.Error(diff)
			}
			kept := strings.TrimSuffix(filepath.Base(before.Listing.Evidence), ".har") + ".1.har"
			if readFile(t, "resumed", sweepdir.SupersededFolder, kept) != evidence {
				t.Error("the earlier evidence was not kept")
			}
		})
	}
}

func TestAResumedSweepAsksAgainOnlyWhatChanged(t *testing.T) {
	r := interruptedSweep(t)
	r.writeAnswers(t, "")
	shell{}.run(t, append(r.args, "resumed", "--timeout", "2m")...).want(t, 1, "1 done, 2 to go")
	if times := r.farm.timesProbed(1); times != 1 {
		t.Errorf("an unchanged seller was probed %d times", times)
	}
	finishedSweep(t, "resumed", 3)
}

func TestASweepDoesNotOverwriteItsList(t *testing.T) {
	r := interruptedSweep(t)
	list := writeFile(t, filepath.Join("resumed", sweepdir.SummaryFile), r.farm.list(3))
	shell{}.run(t, "sweep", list, "--out", "resumed").want(t, ExitUsage, "its own input")
}

func TestMoreTimeAsksAgainOfASellerThatRanOut(t *testing.T) {
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	args := []string{"sweep", "-", "--out", dir, "--allow-private", "--concurrency", "1"}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	farm.onArrival(func(call context.Context, n int) {
		if n == 1 {
			interrupt()
		}
		<-call.Done()
	})
	shell{ctx: ctx, stdin: farm.list(2)}.run(t, append(args, "--timeout", "1s")...).
		want(t, ExitInterrupted, "1 seller saved")
	farm.onArrival(nil)

	shell{stdin: farm.list(2)}.run(t, args...).want(t, 0, "0 done, 2 to go")
	if card := finishedSweep(t, dir, 2)[farm.url(0)]; card.Status != rungs.Scored {
		t.Errorf("the seller that ran out of time is still %s", card.Status)
	}
}
