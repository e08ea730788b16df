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
	complaints := n.complaints()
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
		n.note.paragraph("We could not see your terms, so this is no notice of a breach. %s",
			obstacleFor(n.Today.Status))
	case n.Count(diff.LostVisibility) > 0 || len(n.Today.MissingProducts) > 0:
		n.note.paragraph("We could not see all that the exhibit records, so this is no notice of a breach. " +
			"Please confirm in writing that those terms still hold.")
	default:
		n.note.paragraph("We found no term that is harsher than the exhibit records. You need do nothing.")
	}
	n.note.paragraph(`To see what we saw, give the exhibit and your agent's address to the "recheck" command of ` +
		"rungcheck, an open-source tool that only reads.")
	n.note.paragraph("Thank you.")
}

// complaints returns what got worse in the seller's own terms. The rungs and the cost only follow from those.
func (n breachNotice) complaints() (complaints []diff.Change) {
	topics := []diff.Topic{diff.OfBreach, diff.OfTerm, diff.OfWithdrawal, diff.OfMislabels, diff.OfCheck}
	for _, seller := range n.Sellers {
		for _, change := range seller.Changes {
			isOwnSide := change.Rule != "" && rungs.FindRule(change.Rule).Whom() != rungs.TheSeller
			if change.Kind == diff.Worse && slices.Contains(topics, change.Topic) && !isOwnSide {
				complaints = append(complaints, change)
			}
		}
	}
	return complaints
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
	shown := complaints[:min(len(complaints), maxPublishedRows)]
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
		if change.Topic == diff.OfBreach {
			n.detail("Promised", changeValue(change, change.Old))
			n.detail("Source", citeForSeller(change.Source))
		} else {
			n.detail("Recorded", changeValue(change, change.Old))
		}
		n.detail("Now", changeValue(change, change.New))
		if change.Unordered {
			n.detail("Note", "This is harsher for some buys, and may not be for all.")
		}
	}
	if more := len(complaints) - len(shown); more > 0 {
		n.note.paragraph("There are %d more, which we can send.", more)
	}
	n.note.paragraph("Please restore these terms, or explain the change in writing. " +
		"We continue to rely on the terms as agreed, and reserve our rights under the insertion order.")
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
