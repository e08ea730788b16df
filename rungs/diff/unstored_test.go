package diff_test

import (
	"strings"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
)

// quoting returns a scorecard of rubric 1 from a probe of its own, in which the quotation
// of each list of actions is the given one, and decrease_budget is changed by edit.
func quoting(t *testing.T, probe, quotation string, edit func(*terms.Action)) *rungs.Scorecard {
	t.Helper()
	card := underRubric1(t, "creative-governed")
	card.EvidenceSHA256 = probe
	for _, group := range card.Groups {
		rungs.FindingIn(group.Checks, "allowed_actions").Evidence.Excerpt = evidence.Excerpt(quotation)
		for i := range group.Actions {
			if group.Actions[i].Name == "decrease_budget" {
				edit(&group.Actions[i])
			}
		}
	}
	return card
}

func TestTwoScorecardsOfRubric1SayWhereALimitMayHaveChanged(t *testing.T) {
	const (
		start = `[{"action":"pause","modes":["self_serve"]},{"action":"cancel","modes":["self_serve"]},`
		cut   = start + `{"action":"decr…`
		inIts = start + `{"action":"decrease_budget","modes":["self_serve"],"constraints":{"ki…`
	)
	limits := score(t, tolerance(10)).Groups[0].Actions[2].Limits
	plain := func(*terms.Action) {}
	limited := func(action *terms.Action) { action.Limits = limits }
	extraKey := func(action *terms.Action) { action.Ignored = "has a key that AdCP does not define" }
	unknown := func(action *terms.Action) { *action = terms.Action{Name: "haggle", Ignored: "unknown action"} }
	stricter := func(action *terms.Action) {
		extraKey(action)
		action.Modes = terms.Modes{"requires_approval"}
	}
	for _, test := range []struct {
		name     string
		old, new *rungs.Scorecard
		want     string
	}{
		{"ordinary", quoting(t, "a", cut, plain), quoting(t, "b", cut, plain), ""},
		{"the same limits", quoting(t, "a", inIts, limited), quoting(t, "b", inIts, limited), ""},
		{"limits that went", quoting(t, "a", cut, limited), quoting(t, "b", cut, plain), "lost:tolerance"},
		{"unread limits that came", quoting(t, "a", cut, plain), quoting(t, "b", inIts, plain), "lost:tolerance"},
		{"an action that came with unread limits", quoting(t, "a", cut, unknown), quoting(t, "b", inIts, plain),
			"better:action lost:tolerance"},
		{"unread both times", quoting(t, "a", inIts, plain), quoting(t, "b", inIts, plain), ""},
		{"an extra key", quoting(t, "a", cut, extraKey), quoting(t, "b", cut, extraKey), "lost:tolerance"},
		{"an extra key, in one probe", quoting(t, "a", cut, extraKey), quoting(t, "a", cut, extraKey), ""},
		{"an extra key and a stricter mode", quoting(t, "a", cut, extraKey), quoting(t, "b", cut, stricter),
			"lost:tolerance worse:mode"},
	} {
		if got := summary(diff.Scorecards(test.old, test.new).Changes); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAKeyThatRubric1TookForNoCredentialsHidesNoNewProduct(t *testing.T) {
	const address = "https://sales.example/token/REDACTED-84acd64c/mcp"
	at := func(card *rungs.Scorecard) {
		card.Target = address
		card.Endpoint = address
	}
	old := score(t, products(priced("a", 0.25)), edited(at))
	new := score(t, products(priced("a", 0.25), bare("b")), edited(at))
	new.SeenAs = rungs.SeenAs{Identity: evidence.Identity{Credentials: evidence.KeyInURL}}
	got := summary(diff.Scorecards(old, new).Changes)
	if !strings.Contains(got, "worse:ceiling") || strings.Contains(got, "seen_as") {
		t.Errorf("got %q", got)
	}
	old.Endpoint = "https://open.example/mcp"
	if got := summary(diff.Scorecards(old, new).Changes); !strings.Contains(got, "gained:ceiling") {
		t.Errorf("after a redirect without the key, got %q", got)
	}
}

func disclaimedRevision(s *scene) {
	s.seller.Tool("update_media_buy").Properties()["revision"] = object{"description": "Currently unsupported."}
}

func TestWhatRubric1DidNotJudgeIsNotPutDownToIt(t *testing.T) {
	const name = "creative-governed"
	for _, test := range []struct {
		change       step
		withEvidence bool
		want         string
	}{
		{disclaimedRevision, false, "measure:governance_enforced measure:rubric worse:ceiling worse:revision"},
		{simulated, false, "lost:scope measure:ceiling measure:governance_enforced measure:rubric"},
		{cutShort, false, "measure:ceiling measure:governance_enforced measure:rubric measure:scope"},
		{cutShort, true, "lost:scope measure:ceiling measure:governance_enforced measure:rubric"},
	} {
		old := diff.Take(underRubric1(t, name))
		if test.withEvidence {
			old.TakeTerms(score(t, judgedOtherwise[name]))
		}
		new := diff.Take(score(t, judgedOtherwise[name], test.change))
		if got := summary(diff.Snapshots(old, new).Changes); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

var cutShort = edited(func(card *rungs.Scorecard) { card.Partial = true })

func TestTheEvidenceOfTwoOldSweepsShowsAGateThatOnlyTodaysRubricCloses(t *testing.T) {
	const name = "creative-governed"
	old := diff.Take(underRubric1(t, name))
	old.TakeTerms(score(t, governed(30)))
	new := diff.Take(underRubric1(t, name))
	new.TakeTerms(score(t, judgedOtherwise[name]))
	if got := summary(diff.Snapshots(old, new).Changes); got != "worse:governance_enforced" {
		t.Errorf("got %q", got)
	}
}

func TestADisclaimerThatRubric1QuotedIsNotTheSellersDoing(t *testing.T) {
	const name = "creative-governed"
	old := underRubric1(t, name)
	old.Check("revision").Evidence.Excerpt = `{"description":"Currently unsupported."}`
	new := score(t, judgedOtherwise[name], disclaimedRevision)
	if changes := diff.Scorecards(old, new); changes.Has(diff.Worse) {
		t.Errorf("got %q", summary(changes.Changes))
	}
}
