package rungs

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// The ids of warnings that a report gives a place of their own.
const (
	WarningSandbox       = "sandbox"
	WarningAnonymousView = "anonymous_view"
)

type warningList []Warning

func (l *warningList) add(id, format string, values ...any) {
	*l = append(*l, Warning{ID: id, Text: sentence(format, values...)})
}

// warnings adds what concerns the whole probe to what the rules raised, the loudest first.
func (f *facts) warnings(card *Scorecard, raised []Warning) []Warning {
	var dangers, others []Warning
	for _, warning := range raised {
		if warning.Danger {
			dangers = append(dangers, warning)
		} else {
			others = append(others, warning)
		}
	}
	if card.Sandbox {
		text := sentence("the seller marks this catalogue as simulated (sandbox), so its real terms may differ")
		dangers = append(dangers, Warning{ID: WarningSandbox, Text: text, Danger: true})
	}
	return slices.Concat(dangers, f.scopeWarnings(card), others, f.probeWarnings(card), f.catalogueWarnings(card))
}

func (f *facts) scopeWarnings(card *Scorecard) []Warning {
	var list warningList
	if card.Partial {
		list.add("partial", "the catalogue was cut short (%s), so products that were not seen may be lower",
			f.Catalogue.Cut)
	}
	if card.Status == Scored && len(card.MissingProducts) > 0 {
		list.add("missing_products", "not among the products that came back: %s",
			wording.List(card.MissingProducts, maxMissingNamed))
	}
	if origin := redact.OriginOf(f.Endpoint); f.Endpoint != "" && origin != redact.OriginOf(f.Target) {
		list.add("other_origin", "the seller's agent is at another origin, %s, which was sent no credentials", origin)
	}
	if f.answers != nil && (f.answers.Vague() || sellerOf(f.Target, f.Identity).Vague()) {
		const text = "check that these answers are this seller's: a key in its address is not kept in a form " +
			"that tells it from every other"
		list.add("unsure_seller", text)
	}
	return list
}

func (f *facts) probeWarnings(card *Scorecard) []Warning {
	var list warningList
	identified := f.Identity.Brand != "" || f.Identity.Account != ""
	if card.Status == Scored && identified && !f.Catalogue.Identified {
		list.add("not_identified", "the seller takes no brand or account here, so this is not a catalogue made for you")
	}
	if card.Status == Scored && f.Brief != "" && f.Catalogue.Whole {
		list.add("brief_unused", "the seller's catalogue takes no brief, so all of it was read")
	}
	if named := max(f.newest, f.served); named > adcp.Latest() {
		const format = "the seller names AdCP %s, which is newer than this rungcheck; it is scored by the rules of %s"
		list.add("newer_release", format, named, f.yardstick)
	}
	if others := f.Tools.OtherSellers(); card.Status == Scored && len(others) > 0 {
		const format = "other sellers share this address (their tools start with %s); to check one of them, %s"
		list.add("other_sellers", format, wording.List(others, maxMissingNamed), AdviseTenant)
	}
	if fault := f.Tools.Fault; fault.Is(evidence.FaultRenamed) {
		list.add("partial_tools", "a tool that was not seen is not counted as missing, since %s", fault.Cause)
	} else if f.Tools.Seen && !f.Tools.Complete {
		list.add("partial_tools", "the tool list was cut short, so a tool that was not seen is not counted as missing")
	}
	if f.Catalogue.Nested {
		list.add("nested_products", "the products came inside another object, where the official clients may not look")
	}
	if f.isAAMP() {
		list.add("no_read_only_credential",
			"AAMP has no read-only credential, and the reference seller takes bookings "+
				"from anonymous callers. Hold writes on your own side")
	}
	return list
}

// minEchoedBrief is the shortest brief that a product would not repeat by chance.
const minEchoedBrief = 20

func (f *facts) catalogueWarnings(card *Scorecard) []Warning {
	var demos, echoes int
	priced := false
	brief := f.Catalogue.Brief
	for i := range f.Catalogue.Products {
		product := &f.Catalogue.Products[i]
		if looksLikeDemo(product.ID) || looksLikeDemo(product.Name) {
			demos++
		}
		if len(brief) >= minEchoedBrief && strings.Contains(product.Place.Shows, brief) {
			echoes++
		}
		priced = priced || product.Priced()
	}

	var list warningList
	if demos > 0 {
		list.add("demo_inventory", "the catalogue labels %s as demo or test inventory; real terms may differ",
			wording.Count(demos, "product"))
	}
	if echoes > 0 {
		list.add("brief_echoed", "the brief is repeated in %s, which may be made up for each request",
			wording.Count(echoes, "product"))
	}
	gateAbsent := slices.ContainsFunc(card.Checks, func(f Finding) bool {
		return f.Reason == ReasonAbsent && f.Rule().Kind == Gate && f.Rule().Whom() == TheSeller
	})
	if card.SeenAs.Anonymous && (gateAbsent || (card.Status == Scored && !priced)) {
		list.add(WarningAnonymousView, "this was seen without credentials; a caller with them may be shown more")
	}
	return list
}

func looksLikeDemo(label string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "demo" || word == "test" || word == "interop" || word == "sandbox" {
			return true
		}
	}
	return false
}
