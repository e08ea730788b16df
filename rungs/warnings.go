package rungs

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
)

// warnings adds what concerns the whole probe to what the rules raised, the loudest first.
func (f *facts) warnings(card *Scorecard, raised []Warning) (warnings []Warning) {
	add := func(when bool, id, format string, args ...any) {
		if when {
			warnings = append(warnings, Warning{id, fmt.Sprintf(format, args...)})
		}
	}
	if i := slices.IndexFunc(raised, func(w Warning) bool { return w.ID == WarningWriteMarkedRead }); i >= 0 {
		warnings, raised = append(warnings, raised[i]), slices.Delete(raised, i, i+1)
	}
	cat, scored := &f.Catalogue, card.Status == Scored
	add(card.Partial, "partial", "The catalogue was cut short (%s), so products that were not seen may be lower.", cat.Cut)
	add(scored && len(card.MissingProducts) > 0, "missing_products", "Not among the products that came back: %s.", list(card.MissingProducts, 5))
	add(f.Endpoint != "" && redact.OriginOf(f.Endpoint) != redact.OriginOf(f.Target), "other_origin",
		"The agent is at another origin, %s, which was sent no credentials.", redact.OriginOf(f.Endpoint))
	warnings = append(warnings, raised...)

	identified := f.Identity.Brand != "" || f.Identity.Account != ""
	add(scored && identified && !cat.Identified, "not_identified", "The seller takes no brand or account here, so this is not a catalogue made for you.")
	add(scored && f.Brief != "" && cat.Whole, "brief_unused", "The seller's catalogue takes no brief, so all of it was read.")
	add(max(f.newest, f.served) > adcp.Line32 && f.Protocol != observe.AAMP, "newer_release",
		"The seller names AdCP %s, which is newer than this rungcheck; it is scored by the rules of %s.", max(f.newest, f.served), f.yardstick)
	add(f.Tools.Seen && !f.Tools.Complete, "partial_tools", "The tool list was cut short, so a tool that was not seen is not counted as missing.")
	add(cat.Nested, "nested_products", `The products came inside another object, where the official clients may not look.`)
	add(f.Protocol == observe.AAMP, "no_read_only_credential", "AAMP has no read-only credential, and the reference seller takes bookings from anonymous callers. Hold writes on your own side.")

	demos, echoes, priced := 0, 0, false
	for i := range cat.Products {
		p := &cat.Products[i]
		if looksLikeDemo(p.ID) || looksLikeDemo(p.Name) {
			demos++
		}
		if len(cat.Brief) >= 20 && strings.Contains(p.Place.Shows, cat.Brief) {
			echoes++
		}
		priced = priced || p.Priced()
	}
	add(demos > 0, "demo_inventory", "The catalogue labels %s as demo or test inventory; real terms may differ.", Count(demos, "product"))
	add(echoes > 0, "brief_echoed", "The brief is repeated in %s, which may be made up for each request.", Count(echoes, "product"))
	add(scored && !priced && f.Identity.Anonymous(), "anonymous_view", "No prices are shown to an anonymous caller; with credentials the terms may differ too.")
	return warnings
}

func looksLikeDemo(label string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word == "demo" || word == "test" || word == "interop" || word == "sandbox" {
			return true
		}
	}
	return false
}
