package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Parties say whose contract a schedule belongs to. Any of them may be empty.
type Parties struct {
	Buyer     string `json:"buyer,omitzero"`
	Seller    string `json:"seller,omitzero"`
	Reference string `json:"reference,omitzero"` // such as the insertion order's number
}

// MaxPartyBytes is the longest that a party's name or a reference may be.
const MaxPartyBytes = 300

// Or fills whatever is empty from other parties.
func (p Parties) Or(other Parties) Parties {
	return Parties{
		Buyer:     cmp.Or(p.Buyer, other.Buyer),
		Seller:    cmp.Or(p.Seller, other.Seller),
		Reference: cmp.Or(p.Reference, other.Reference),
	}
}

// Schedule is a seller's terms as a contract annexes them.
type Schedule struct {
	Card    *rungs.Scorecard
	Parties Parties
	Answers string // the text of the written terms that the card was scored with, if any
}

// HasSchedule reports whether the format can hold a schedule.
func (f Format) HasSchedule() bool { return f.isTypeset() }

// WriteSchedule renders a schedule. The technical findings follow it in HTML, and in a
// verbose PDF. A format that has no schedule gets the scorecard.
func (f Format) WriteSchedule(w io.Writer, schedule Schedule, options Options) error {
	if !f.HasSchedule() {
		return f.Write(w, schedule.Card, options)
	}
	options = f.adapt(options)
	p := schedule.page()
	if f.Name == pdfFormat {
		p.Sections = append(p.Sections, schedule.signatures())
	}
	if f.Name == htmlFormat || options.Verbose {
		appendFindings(p, newView(schedule.Card, f, options).page())
	}
	return f.writePage(w, p, options)
}

// appendFindings puts a whole scorecard behind the schedule.
func appendFindings(schedule, scorecard *page.Page) {
	schedule.Contents = true
	schedule.Sections = append(schedule.Sections, page.Section{
		ID:    "findings",
		Title: "Technical findings",
		Lead:  "What follows is for engineers, and addresses the buyer. " + scorecard.Headline,
		Pairs: scorecard.Answer,
		Items: scorecard.Alerts,
	})
	schedule.Sections = append(schedule.Sections, scorecard.Cover...)
	schedule.Sections = append(schedule.Sections, scorecard.Sections...)
}

func (s Schedule) page() *page.Page {
	return &page.Page{
		Kind:     "Schedule of terms for automated buying",
		Title:    s.title(),
		Alerts:   s.alerts(),
		Badge:    s.badge(),
		Headline: s.headline(),
		Answer:   s.summary(),
		Sections: page.Filled(s.parties(), s.breaches(), s.terms(), s.rungAndCost(), s.limits()),
		Footer:   s.footer(),
		Date:     s.Card.ObservedAt,
	}
}

// title never uses the agent's own name, which is often that of its software.
func (s Schedule) title() string {
	if s.Parties.Seller != "" {
		return s.Parties.Seller
	}
	address, err := url.Parse(s.Card.Target)
	if err != nil || address.Host == "" {
		return s.Card.Target
	}
	return address.Host
}

// footer ties each page to the evidence and the written terms. The exhibit's id covers
// the schedule, and so cannot be in it.
func (s Schedule) footer() string {
	footer := "Evidence SHA-256 " + s.Card.EvidenceSHA256
	if s.Answers != "" {
		digest := sha256.Sum256([]byte(s.Answers))
		footer += fmt.Sprintf("; written terms %x", digest[:6])
	}
	return footer
}

// inOrder stands for a party that was not named.
const inOrder = "As named in the insertion order"

func (s Schedule) parties() page.Section {
	card := s.Card
	recorded := dayAndTime(card.ObservedAt) + ", as shown to " + card.SeenAs.Summary
	missing := wording.List(card.MissingProducts, maxScheduledProducts)
	return page.Section{ID: "schedule-parties", Title: "Parties and products", Pairs: page.Stated(
		page.Pair{Label: "Buyer", Text: cmp.Or(s.Parties.Buyer, inOrder)},
		page.Pair{Label: "Seller", Text: cmp.Or(s.Parties.Seller, inOrder)},
		page.Pair{Label: "Reference", Text: s.Parties.Reference},
		page.Pair{Label: "Seller's agent", Text: card.Target},
		page.Pair{Label: "Recorded", Text: recorded},
		page.Pair{Label: "Products", Text: s.products()},
		page.Pair{Label: "Not returned", Text: missing, Tone: page.Bad},
	)}
}

// maxScheduledProducts is how many products a schedule names.
const maxScheduledProducts = 30

// inExhibit is where to find what a schedule leaves out.
const inExhibit = "the exhibit's web page"

func (s Schedule) products() string {
	products := s.Card.Products
	var names []string
	for _, product := range products[:min(len(products), maxScheduledProducts)] {
		if product.Name == "" || product.Name == product.ID {
			names = append(names, product.ID)
		} else {
			names = append(names, fmt.Sprintf("%s (%s)", product.Name, product.ID))
		}
	}
	if more := len(products) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more, listed on %s", more, inExhibit))
	}
	return strings.Join(names, "; ")
}

func (s Schedule) limits() page.Section {
	section := page.Section{ID: "schedule-limits", Title: "What this schedule does not show"}
	add := func(label, text string) {
		section.Pairs = append(section.Pairs, page.Pair{Label: label, Text: text})
	}
	add("Conduct", "It records what the seller's agent declared at one moment. Nothing was bought, changed or "+
		"cancelled, so it does not show how the seller behaves, or what it publishes later.")
	add("Other products", s.otherProducts())
	if s.Card.SeenAs.Anonymous {
		add("Other callers", "No credentials were used. A caller with credentials may be shown other terms.")
	}
	if s.Card.Documents != nil {
		add("The documents", "The buyer copied the written terms from the documents named, which are not attached.")
	}
	add("Other terms", "It covers no prices, inventory or other terms of the order, and is not legal advice.")
	return section
}

func (s Schedule) otherProducts() string {
	switch {
	case s.Card.Status != rungs.Scored:
		return "No product could be seen."
	case s.Card.Partial:
		return "The seller's list was cut short. The products that were not seen may have harsher terms."
	case s.Card.Scope == rungs.ScopeCatalogue:
		return "These were all the products on offer. One that is added later may have other terms."
	case s.Card.Scope == rungs.ScopeProducts:
		return "Only the products named above are covered. The seller's others may have other terms."
	}
	return "The seller chose these products in answer to a request. Its others may have other terms."
}

func (s Schedule) signatures() page.Section {
	return page.Section{
		ID:    "schedule-signatures",
		Title: "Acknowledgement",
		Lead: "The seller acknowledges this schedule, and the exhibit that holds it, as a true record of its terms " +
			"for the products covered. The insertion order gives the exhibit's id, " +
			"with which anyone can check that nothing in it has changed.",
		Signatories: []string{signatory("seller", s.Parties.Seller), signatory("buyer", s.Parties.Buyer)},
		Notes:       []string{"Made by " + madeBy(s.Card.ToolVersion, s.Card.RubricVersion) + "."},
	}
}

func signatory(role, name string) string {
	if name == "" {
		return "For the " + role
	}
	return "For the " + role + ", " + name
}
