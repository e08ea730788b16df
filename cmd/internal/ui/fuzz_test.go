package ui

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/plan"
	"rungcheck/typed"
)

func controlsOf(f form) map[string]*control {
	controls := map[string]*control{}
	for _, e := range f.entries() {
		for _, c := range e.Controls {
			controls[c.Name] = c
		}
	}
	return controls
}

// Whatever is typed in a control comes back from the file, and if it is a mistake, that control is the one marked.
func FuzzAnswer(f *testing.F) {
	bare := fixtures.Full().Without("allowed_actions", "cancellation_policy")
	bare.HideSchemas = true
	checked, err := vet.Typed(probe.Request{URL: fixtures.Start(f, bare).URL}, evidence.Options{}).Run(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	l := &line{Line: &plan.Line{Card: checked.Card}}
	var names []string
	blank := url.Values{}
	for _, c := range controlsOf(newForm(withOpenItems(&answers.File{}, l.Card))) {
		blank.Set(c.Name, c.Value)
		if !c.Hidden {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	for i := range names {
		f.Add(uint(i), "1/2/3 \"x\"\n- y: #1\x00\u2028z")
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		name := names[which%uint(len(names))]
		values := maps.Clone(blank)
		values.Set(name, text)
		saved := l.answersText(readAnswers(values, l.Card.Seller()))
		file, err := answers.Parse(saved)
		if err != nil || !(answersFile{text: saved}).isAsThePageLeftIt() {
			t.Fatalf("%v, or it is not written the same again:\n%s", err, saved)
		}
		card, err := rungs.ScoreDraft(checked.Record, evidence.Options{}, file)
		if err != nil {
			t.Fatal(err)
		}
		page := &callPage{line: l, given: file, Form: newForm(withOpenItems(file, l.Card))}
		page.placeProblems(card.Documents)
		kept := controlsOf(page.Form)[name].Value
		isList := strings.HasSuffix(name, ".products") || strings.HasSuffix(name, ".modes")
		if want := redact.URLsIn(tidy(text)); kept != want && (!isList || kept != typed.JoinList(typed.List(want))) {
			t.Errorf("%s came back as %q", name, kept)
		}
		if slices.ContainsFunc(page.Corrections, func(c correction) bool { return c.Field != name }) {
			t.Errorf("%s = %q gives %v", name, text, page.Corrections)
		}
	})
}
