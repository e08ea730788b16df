package report

import (
	"fmt"
	"io"
	"slices"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Recheck is what changed at a seller since an exhibit was made.
type Recheck struct {
	Diff
	ExhibitID string
	Parties   Parties
	Today     *rungs.Scorecard
}

// Result fails for a breach or anything worse, and is inconclusive if the terms could not be seen.
func (r Recheck) Result() rungs.Result {
	seen, _ := r.Today.Clears(0)
	return r.Diff.Result().And(seen)
}

// RecheckFormats names the formats that a recheck can be written in.
func RecheckFormats() []string { return append(DiffFormats(), emailFormat) }

// WriteRecheck renders a recheck as a diff or, in an email, as the notice to the seller.
func (f Format) WriteRecheck(w io.Writer, recheck Recheck, options Options) error {
	if f.Name != emailFormat {
		return f.WriteDiff(w, recheck.Diff, options)
	}
	return buffered(w, func(out io.Writer) error {
		breachNotice{Recheck: recheck, note: note{out: out}}.write()
		return nil
	})
}

// breachNotice is the email to a seller about a signed exhibit. It gives no rung and no
// cost, which are the buyer's own affair.
type breachNotice struct {
	Recheck
	note note
}

func (n breachNotice) write() {
	complaints := n.worseIn(diff.OfBreach, diff.OfTerm, diff.OfWithdrawal, diff.OfMislabels, diff.OfCheck)
	queries := n.worseIn(diff.OfHarsherProduct, diff.OfWrittenTerm)
	fmt.Fprintln(n.note.out, "Subject: "+n.subject(complaints))
	n.note.paragraph("Hello,")
	signedOn := terms.DayOf(n.Old.Snapshots[0].ObservedAt).InWords()
	n.note.paragraph("Your terms were recorded on %s in a rungcheck exhibit. On %s we looked again at what your "+
		"agent publishes. Nothing was bought or changed.", signedOn, dayAndTime(n.Today.ObservedAt))
	n.writeReferences()
	switch {
	case len(complaints) > 0:
		n.writeComplaints(complaints)
	case n.Today.Status != rungs.Scored:
		n.note.paragraph("We could not see your terms at your agent, so this is no notice of a breach. %s",
			obstacleFor(n.Today.Status))
	case n.Count(diff.LostVisibility) > 0 || len(n.Today.MissingProducts) > 0:
		n.note.paragraph("We could not see all that the exhibit records, so this is no notice of a breach. " +
			"Please confirm in writing that those terms still hold.")
	case n.Result() == rungs.Failed:
		n.note.paragraph("This is no notice of a breach, but we can rely on less than we could then. " +
			"Please confirm in writing which terms apply now, and to which products.")
	default:
		n.note.paragraph("We found no term that is harsher than the exhibit records. You need do nothing.")
	}
	if len(queries) > 0 {
		n.note.paragraph("NEW PRODUCTS, AND WRITTEN TERMS THAT HAVE ENDED OR CHANGED")
		n.writeChanges(queries)
	}
	n.note.paragraph(`To see what we saw, give the exhibit and your agent's address to the "recheck" command of ` +
		"rungcheck, an open-source tool that only reads.")
	n.note.paragraph("Thank you.")
}

// worseIn returns what got worse on the seller's own side, in some topics.
func (n breachNotice) worseIn(topics ...diff.Topic) (worse []diff.Change) {
	for _, seller := range n.Sellers {
		for _, change := range seller.Changes {
			isOwnSide := change.Rule != "" && rungs.FindRule(change.Rule).Whom() != rungs.TheSeller
			if change.Kind == diff.Worse && slices.Contains(topics, change.Topic) && !isOwnSide {
				worse = append(worse, change)
			}
		}
	}
	return worse
}

func (n breachNotice) subject(complaints []diff.Change) string {
	subject := "Check of your agreed terms"
	if slices.ContainsFunc(n.Sellers, diff.SellerDiff.InBreach) {
		subject = "Notice of breach of your agreed terms"
	} else if len(complaints) > 0 {
		subject = "Notice of a change in your agreed terms"
	}
	if n.Parties.Reference != "" {
		subject += " (" + Clean(wording.Clip(n.Parties.Reference, MaxPartyBytes)) + ")"
	}
	return subject
}

// writeReferences wraps nothing, so that the id and the address can be copied.
func (n breachNotice) writeReferences() {
	fmt.Fprintln(n.note.out)
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(n.note.out, "  %-10s %s\n", label+":", Clean(text))
		}
	}
	line("Buyer", n.Parties.Buyer)
	line("Seller", n.Parties.Seller)
	line("Reference", n.Parties.Reference)
	line("Agent", n.Today.Target)
	line("Exhibit", n.ExhibitID)
}

func (n breachNotice) writeComplaints(complaints []diff.Change) {
	n.note.paragraph("WHAT DIFFERS")
	n.writeChanges(complaints)
	n.note.paragraph("Please restore these terms, or explain the change in writing. " +
		"We continue to rely on the terms as agreed, and reserve our rights under the insertion order.")
}

func (n breachNotice) writeChanges(changes []diff.Change) {
	shown := changes[:min(len(changes), maxPublishedRows)]
	for i, change := range shown {
		subject := topicTitle(change.Topic)
		switch {
		case change.Topic == diff.OfWithdrawal:
			subject = "Products in the exhibit"
		case change.Aspect == terms.OfStatuses:
			subject = "When we may " + terms.Action{Name: change.Action}.Meaning()
		case change.Aspect != "" || change.Rule != "":
			subject = wording.Capitalise(changedTerm(change))
		}
		fmt.Fprintln(n.note.out)
		n.note.lines(fmt.Sprintf("  %d. ", i+1), "%s", subject)
		n.detail("Products", wording.List(change.Products, maxScheduledProducts))
		switch change.Topic {
		case diff.OfBreach, diff.OfWrittenTerm:
			n.detail("Promised", changeValue(change, change.Old))
			n.detail("Source", citeForSeller(change.Source))
		case diff.OfHarsherProduct:
			n.detail("Others", changeValue(change, change.Old))
		default:
			n.detail("Recorded", changeValue(change, change.Old))
		}
		n.detail("Now", changeValue(change, change.New))
		if change.Unordered {
			n.detail("Note", "This is harsher for some buys, and may not be for all.")
		}
		old, _ := change.Old.(diff.Term)
		if change.Topic == diff.OfTerm && change.Aspect == terms.OfAction && old.State == terms.Absent {
			n.detail("Note", "Its limits are not given, or cannot be read.")
		}
	}
	if more := len(changes) - len(shown); more > 0 {
		n.note.paragraph("There are %d more, which we can send.", more)
	}
}

func citeForSeller(source *terms.Source) string {
	switch {
	case source == nil:
		return ""
	case source.Date == "":
		return source.Document
	}
	return source.Document + ", " + source.Date.InWords()
}

func (n breachNotice) detail(label, text string) {
	if text != "" {
		n.note.lines(fmt.Sprintf("     %-10s", label+":"), "%s", text)
	}
}
