package diff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

// judgedOtherwise are sellers that rubric 2 reads differently. Release 0.1.0 scored each
// of them, as testdata/rubric-1/NAME.json, which must never be made again.
var judgedOtherwise = map[string]step{
	"slow-cancel":       all(withdraw("pause"), onApproval("cancel", "P20D")),
	"extra-key":         all(tolerance(10), withExtension),
	"garbled-notice":    cancelNotice(6, "weeks"),
	"creative-governed": all(governed(30), enforcedOn("build_creative")),
	"signed":            signedAt15,
}

var withExtension = garble("decrease_budget", "ext", object{"note": "ours"})

func enforcedOn(task string) step {
	return func(s *scene) {
		tasks := []object{{"task": task, "modes": []string{"signed_context"}}}
		s.seller.Capabilities["adcp"].(object)["governance_enforcement"] = object{"tasks": tasks}
	}
}

func underRubric1(t *testing.T, name string) *rungs.Scorecard {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "rubric-1", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return readCard(t, text)
}

func TestANewRubricIsNotTheSellersDoing(t *testing.T) {
	for name, seller := range judgedOtherwise {
		old := underRubric1(t, name)
		new := score(t, seller)
		for _, changes := range []diff.SellerDiff{diff.Scorecards(old, new), diff.Scorecards(new, old)} {
			for _, change := range changes.Changes {
				if change.Kind != diff.ChangedMeasure {
					t.Errorf("%s did not change, yet: %s", name, summary(changes.Changes))
					break
				}
			}
		}
	}
}

func TestALimitThatRubric1DroppedIsReadFromItsQuotation(t *testing.T) {
	changes := diff.Scorecards(underRubric1(t, "extra-key"), score(t, tolerance(2), withExtension))
	if got := summary(changes.Changes); !strings.Contains(got, "worse:tolerance") {
		t.Errorf("a tighter limit gives %q", got)
	}
	changes = diff.Scorecards(underRubric1(t, "creative-governed"),
		score(t, judgedOtherwise["creative-governed"], cancelNotice(6, "weeks")))
	if got := summary(changes.Changes); !strings.Contains(got, "worse:tolerance") {
		t.Errorf("a limit that became invalid gives %q", got)
	}
}

func TestANewRubricHidesNoRealChange(t *testing.T) {
	for _, test := range []struct {
		old    string
		change step
		want   string
	}{
		{"slow-cancel", fee(share(0.3)), "measure:ceiling measure:exit measure:rubric worse:cancellation_fee"},
		{"slow-cancel", without("revision"), "measure:exit measure:rubric worse:ceiling worse:revision"},
		{"slow-cancel", onApproval("cancel", "P25D"), "measure:rubric worse:ceiling worse:completion_max worse:cost"},
		{"extra-key", action("decrease_budget", "requires_approval", nil),
			"measure:rubric worse:mode worse:tolerance"},
		{"creative-governed", without("plan_id"),
			"measure:governance_enforced measure:rubric worse:ceiling worse:plan_id"},
		{"signed", tolerance(2), "gained:ceiling gained:tolerance measure:rubric worse:breach"},
	} {
		changes := diff.Scorecards(underRubric1(t, test.old), score(t, judgedOtherwise[test.old], test.change))
		if got := summary(changes.Changes); got != test.want {
			t.Errorf("%s: got %q, want %q", test.old, got, test.want)
		}
	}
}
