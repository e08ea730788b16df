package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// shortFacts says what the answer rests on, in a table or Markdown.
func (v view) shortFacts() []page.Pair {
	pairs := []page.Pair{
		v.best(),
		v.possible(),
		v.scope(),
		{Label: "Endpoint", Text: cmp.Or(v.card.Endpoint, v.card.Target), Literal: true},
		{Label: "Seen", Text: Minute(v.card.ObservedAt) + ", as " + v.seenAs()},
	}
	if v.detailed {
		pairs = append(pairs,
			page.Pair{Label: "Protocol", Text: v.protocol()},
			page.Pair{Label: "Brief", Text: v.card.Options.Brief},
			page.Pair{Label: "Made by", Text: madeBy(v.card.ToolVersion, v.card.RubricVersion)},
			page.Pair{Label: "Evidence", Text: v.card.EvidenceSHA256, Literal: true},
		)
	}
	return page.Stated(pairs...)
}

// examined says what the answer rests on, fully enough for the first page of a PDF to stand alone.
func (v view) examined() page.Section {
	card := v.card
	endpoint := cmp.Or(card.Endpoint, card.Target)
	pairs := []page.Pair{{Label: "Endpoint", Text: endpoint, Literal: true}}
	if card.Target != endpoint {
		pairs = append(pairs, page.Pair{Label: "Asked at", Text: card.Target, Literal: true})
	}
	observed := wording.Join(", over ",
		wording.Verbatim(card.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC")),
		wording.Verbatim(v.protocol()))
	pairs = append(pairs,
		page.Pair{Label: "Governance", Text: card.Governance, Literal: true},
		page.Pair{Label: "Observed", Text: v.word(observed)},
		page.Pair{Label: "Seen as", Text: v.seenAs()},
		v.scope(),
		page.Pair{Label: "Products", Text: v.firstProducts()},
		page.Pair{Label: "Cancelling", Text: v.cancelling()},
		page.Pair{Label: "Named", Text: strings.Join(card.Options.Products, ", ")},
		page.Pair{Label: "Not returned", Text: strings.Join(card.MissingProducts, ", ")},
		page.Pair{Label: "Brief", Text: card.Options.Brief},
		page.Pair{Label: "Recorded by", Text: card.Recorder},
		page.Pair{Label: "Made by", Text: madeBy(card.ToolVersion, card.RubricVersion)},
		page.Pair{Label: "Evidence SHA-256", Text: card.EvidenceSHA256, Literal: true},
	)
	return page.Section{ID: "examined", Title: "What was examined", Pairs: page.Stated(pairs...)}
}

func (v view) scope() page.Pair {
	if v.card.Status != rungs.Scored {
		return page.Pair{}
	}
	pair := page.Pair{Label: "Scope", Text: v.word(v.card.ScopeNote)}
	if v.card.Partial {
		pair.Tone = page.Unsure
	}
	return pair
}

// mayBeShownMoreNote is said once, beside who the caller was.
const mayBeShownMoreNote = "A caller with credentials may be shown more."

func (v view) mayBeShownMore() bool {
	saysSo := func(warning rungs.Warning) bool { return warning.ID == rungs.WarningAnonymousView }
	return slices.ContainsFunc(v.card.Warnings, saysSo)
}

func (v view) seenAs() string {
	if v.mayBeShownMore() {
		return v.card.SeenAs.Summary + ". " + mayBeShownMoreNote
	}
	return v.card.SeenAs.Summary
}

func (v view) protocol() string {
	protocol := strings.ToUpper(string(v.card.Protocol))
	if protocol == "" || !v.sawAnything() || v.card.Release.Yardstick == "" {
		return protocol
	}
	return protocol + ", measured against AdCP " + v.card.Release.Yardstick
}

// cancelling is empty unless some product has a price.
func (v view) cancelling() string {
	if !slices.ContainsFunc(v.card.Groups, func(group *rungs.Group) bool { return group.Policy != nil }) {
		return ""
	}
	if len(v.card.Groups) > 1 {
		return "At worst, " + v.card.WorstTerm()
	}
	return v.card.WorstTerm()
}

func (v view) firstProducts() string {
	const most = 6
	products := v.card.Products
	var ids []string
	for _, product := range products[:min(len(products), most)] {
		ids = append(ids, product.ID)
	}
	if len(products) > most && v.handout {
		return fmt.Sprintf("%s and %d more", strings.Join(ids, ", "), len(products)-most)
	}
	if len(products) > most {
		return fmt.Sprintf("%s and %d more, under %q", strings.Join(ids, ", "), len(products)-most, everyProductTitle)
	}
	return strings.Join(ids, ", ")
}

func (v view) problem() page.Section {
	problem := v.card.Problem
	if problem == nil || !v.detailed {
		return page.Section{}
	}
	return page.Section{
		ID:    "problem",
		Title: "Why there is no rung",
		Items: []page.Item{{
			Label: statusInWords(v.card.Status),
			Tone:  page.Unsure,
			Text:  v.word(problem.Detail),
			Proof: v.proof(problem.Evidence),
		}},
		Notes: []string{"What could not be seen is not counted as missing, and is no finding against the seller."},
	}
}

// handoutNote stands in a handout for the method.
const handoutNote = "This reads declarations at one moment, and a seller may behave otherwise. Nothing was bought " +
	"or changed. Every product and finding is in the full report."

func methodSection() page.Section {
	return page.Section{ID: "method", Title: "The method and its limits", Pairs: []page.Pair{
		{
			Label: "What was done",
			Text: "The seller's agent was asked what it offers: its tools, its capabilities and its products. " +
				"rungcheck never buys, books, holds or edits anything. " +
				"The exchanges were recorded without secrets, and scored from that record alone.",
		},
		{
			Label: "The rung",
			Text: "A rung counts only when each of its conditions is met. Each product gets its own rung, " +
				"and the ceiling is the lowest in scope, so one good product never lifts a catalogue.",
		},
		{
			Label: "Could not be seen",
			Text:  "What could not be seen never earns a rung, and is never counted as the seller's failing.",
		},
		{
			Label: "In writing",
			Text: "Written answers are supplied by the buyer, each with a source and a date. They are shown apart, " +
				"never improve on what the seller publishes, and never change the ceiling.",
		},
		{
			Label: "Limits",
			Text: "This reads declarations at one moment. It does not test them: a seller may behave otherwise, " +
				"or change its terms. It covers only the products in scope, and is not legal advice.",
		},
		{
			Label: "To check it",
			Text: `Give the exhibit (a .zip file) to the "verify" command of rungcheck. With only the evidence ` +
				`(a .har file), compare its SHA-256 with the one in this document, and give it to the "score" ` +
				"command, with the same products, budget and answers. Both work offline. " +
				"A digest shows that the record is unchanged, not that the seller really said it.",
		},
	}}
}
