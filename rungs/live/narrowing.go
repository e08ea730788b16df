package live

import (
	"slices"

	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

// A buy can narrow an action in two ways that a product's entry has no field for: to some of
// its packages, and by conditions on the accepted term.

// leftOut returns the running packages to which a right does not apply.
func (b *Buy) leftOut(right read.Right) []Package {
	if len(right.Packages) == 0 {
		return nil
	}
	covered := map[string]bool{}
	for _, id := range right.Packages {
		covered[id] = true
	}
	return slices.DeleteFunc(b.running(), func(pkg Package) bool { return covered[pkg.ID] })
}

// acceptedTerm returns the accepted term for an action, or else the coarse one that covers it.
func (b *Buy) acceptedTerm(name string) (read.Right, bool) {
	term, accepted := b.accepted.ActionFor(name)
	if !accepted {
		return read.Right{}, false
	}
	return findRight(b.changeTerms, term.Name)
}

// dependable returns terms without a pause or a cancellation that cannot be counted on to stop the whole buy.
func (b *Buy) dependable(t terms.Terms) terms.Terms {
	t.Actions = slices.DeleteFunc(slices.Clone(t.Actions), func(action terms.Action) bool {
		if action.Name != terms.Pause && action.Name != terms.Cancel {
			return false
		}
		right, _ := b.Right(action.Name)
		term, _ := b.acceptedTerm(action.Name)
		return len(b.leftOut(right)) > 0 || len(term.Conditions) > 0
	})
	return t
}

// narrowings returns the actions that the buy offers more narrowly than a package's own product advertises.
func (b *Buy) narrowings() []Mismatch {
	advertised := map[string]terms.Terms{}
	for _, part := range b.Parts {
		advertised[part.ID] = part.Advertised
	}
	var found []Mismatch
	for _, right := range b.available {
		affected := b.leftOut(right)
		how := "only for some packages"
		if term, _ := b.acceptedTerm(right.Name); len(affected) == 0 && len(term.Conditions) > 0 {
			affected = b.running()
			how = "only on conditions"
		}
		for _, pkg := range affected {
			announced, _ := advertised[pkg.Product].ActionFor(right.Name)
			if announced.AllowedWhile(b.Status) && announced.Modes.Unaided() {
				found = append(found, narrowed(right.Name, announced, how))
				break
			}
		}
	}
	return found
}

func narrowed(name string, announced terms.Action, how string) Mismatch {
	meaning := terms.Action{Name: name}.Meaning()
	text := wording.Say("the right to %s: advertised as %q, but on this buy %q", meaning, announced.Conditions(), how)
	return Mismatch{
		Action:     name,
		Term:       terms.OfAction,
		Against:    terms.Published,
		Advertised: modeNames(announced.Modes),
		Resolved:   how,
		Text:       wording.Sentence(text),
	}
}
