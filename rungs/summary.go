package rungs

import (
	"slices"
	"strings"

	"rungcheck/wording"
)

// maxWarningsPerRule bounds the different warnings that one rule raises over a catalogue.
const maxWarningsPerRule = 4

// productSummary sums up one rule's findings over the products in scope.
type productSummary struct {
	rule     *Rule
	total    int
	counts   Counts
	worst    Finding     // the first with the worst outcome
	alike    productList // the products with that very finding
	firstAsk wording.Message
	asksVary bool
	warnings []sharedWarning
}

type sharedWarning struct {
	Warning
	products productList
}

func (s *productSummary) add(finding Finding, group *Group) {
	if s.total == 0 || finding.Outcome.worseThan(s.worst.Outcome) {
		s.worst = finding
		s.alike = productList{}
	}
	s.total += group.Count
	s.counts.add(finding.Outcome, group.Count)
	if finding.Reason == s.worst.Reason && finding.Detail.Equal(s.worst.Detail) {
		s.alike.add(group)
	}
	if s.firstAsk.IsZero() {
		s.firstAsk = finding.Ask
	} else if !finding.Ask.IsZero() && !s.asksVary {
		s.asksVary = !finding.Ask.Equal(s.firstAsk)
	}
	for _, warning := range finding.warnings() {
		s.addWarning(warning, group)
	}
}

func (s *productSummary) addWarning(warning Warning, group *Group) {
	i := slices.IndexFunc(s.warnings, func(w sharedWarning) bool {
		return w.ID == warning.ID && w.Text.Equal(warning.Text)
	})
	if i < 0 && len(s.warnings) < maxWarningsPerRule {
		i = len(s.warnings)
		s.warnings = append(s.warnings, sharedWarning{Warning: warning})
	}
	if i >= 0 {
		s.warnings[i].products.add(group)
	}
}

// finding returns the worst finding, with the counts and the products that it concerns.
func (s *productSummary) finding() Finding {
	finding := s.worst
	finding.raised = nil
	finding.Counts = &s.counts
	finding.Detail = sentence("%s %s", finding.Clause(), s.alike.among(s.total))
	if s.asksVary {
		finding.Ask = s.rule.Ask // which covers them all
	}
	return finding
}

// productList is some of the products in scope.
type productList struct {
	count    int
	examples []string
}

func (l *productList) add(group *Group) {
	l.count += group.Count
	room := maxExamples - len(l.examples)
	l.examples = append(l.examples, group.Examples[:min(len(group.Examples), room)]...)
}

// among names the products in brackets, to follow a clause.
func (l *productList) among(total int) wording.Message {
	examples := strings.Join(l.examples, ", ")
	switch {
	case total == 1:
		return say("(%s)", examples)
	case l.count == total && total == 2:
		return say("(both products)")
	case l.count == total:
		return say("(all %d products)", total)
	case l.count > len(l.examples):
		examples += ", …"
	}
	return say("(%d of %d products: %s)", l.count, total, examples)
}
