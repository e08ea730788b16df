package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// facts is all that a rule may look at.
type facts struct {
	*observe.Observation
	yardstick adcp.Line
	served    adcp.Line // the release that the catalogue came in, where that is known
	newest    adcp.Line // the highest advertised
	budget    *budget
	groups    []*terms
	written   *written // nil while judging the wire alone
}

const maxExcerpt = 320

func ref(place evidence.Place) *Ref {
	if place.In == nil || place.In.Number == 0 {
		return nil
	}
	return &Ref{Exchange: place.In.Number, Pointer: place.Pointer, Excerpt: wording.Clip(place.Shows, maxExcerpt)}
}

func finding(outcome Outcome, reason Reason, place evidence.Place, format string, args ...any) Finding {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	return Finding{Outcome: outcome, Reason: reason, Detail: format + ".", Evidence: ref(place)}
}

func met(place evidence.Place, format string, args ...any) Finding {
	return finding(Met, ReasonDeclared, place, format, args...)
}

func (f Finding) noting(note string) Finding {
	f.Note = strings.TrimSpace(f.Note + " " + note)
	return f
}

// asking replaces the rule's own remedy with one that fits this finding.
func (f Finding) asking(ask string) Finding {
	f.Ask = ask
	return f
}

func (f Finding) warning(id, text string) Finding {
	f.warnings = append(f.warnings, Warning{id, text})
	return f
}

// absent reports something that the seller does not show, in words that are fair
// to a seller who may show more to a customer. since is the release that added it.
func (f *facts) absent(place evidence.Place, since adcp.Line, subject string) Finding {
	switch {
	case f.Protocol == observe.AAMP:
		return notInAAMP(place, subject)
	case f.yardstick < since:
		return finding(Unmet, ReasonNotInRelease, place, "%s does not exist in AdCP %s; it came with %s", subject, f.yardstick, since)
	case f.Identity.Anonymous():
		return finding(Unmet, ReasonAbsent, place, "%s is not shown to an anonymous caller", subject)
	}
	return finding(Unmet, ReasonAbsent, place, "%s is not declared", subject)
}

func notInAAMP(place evidence.Place, subject string) Finding {
	return finding(Unmet, ReasonNotInAAMP, place, "%s has no place in AAMP, a limit of the protocol and not this seller's choice", subject)
}

// unseen reports something that could not be read, and why.
func (f *facts) unseen(subject string, fault *evidence.Fault) Finding {
	switch fault = cmp.Or(fault, f.Fault); {
	case fault == nil:
		return finding(Unknown, ReasonNotSeen, evidence.Place{}, "%s could not be seen", subject)
	case fault.Kind == evidence.FaultCredentials || fault.Kind == evidence.FaultAccount:
		return finding(Unknown, ReasonCredentials, fault.Place, "%s could not be seen without the right credentials", subject)
	}
	return finding(Unknown, ReasonNotSeen, fault.Place, "%s could not be seen", subject)
}

// unlisted reports a tool that is not in the list, which proves nothing unless the
// whole list was read.
func (f *facts) unlisted(since adcp.Line, subject string) Finding {
	if !f.Tools.Complete {
		return f.unseen(subject, f.Tools.Fault)
	}
	return f.absent(f.Tools.Place, since, subject)
}

// hidden reports what a tool's schema keeps from view.
func (f *facts) hidden(tool *observe.Tool, subject string) Finding {
	why := "the seller hides the arguments of " + tool.Name
	if f.Protocol == observe.A2A {
		why = "A2A does not show arguments"
	} else if tool.Schema().Cut {
		why = "part of the schema of " + tool.Name + " could not be followed"
	}
	return finding(Unknown, ReasonHiddenSchema, tool.Schema().Place, "%s could not be seen, as %s", subject, why)
}

// chooseRelease sets the yardstick: the release that the catalogue echoed, else
// the highest advertised, else 3.1.
func (f *facts) chooseRelease(override string) (Release, error) {
	caps := &f.Capabilities
	release := Release{Served: f.Catalogue.Echo, Advertised: caps.Releases}
	f.newest = caps.Echo.Line()
	if len(caps.Releases) > 0 {
		f.newest = caps.Releases[0].Line()
	}
	f.served = cmp.Or(f.Catalogue.Echo, f.Catalogue.Pinned).Line()
	if f.served == 0 && f.Catalogue.Unpinned {
		f.served = adcp.Line30 // which is what no pin and no echo suggest
	}
	isV2 := len(caps.Majors) > 0 && slices.Max(caps.Majors) == 2 ||
		!caps.Read && f.Tools.Complete && !f.Tools.Has(adcp.GetCapabilities) && f.Tools.Has("list_authorized_properties")
	switch {
	case override != "":
		if f.yardstick, release.Source = adcp.Release(override).Line(), "option"; !slices.Contains(adcp.KnownLines, f.yardstick) {
			return release, fmt.Errorf("the release must be 2.5, 3.0, 3.1 or 3.2, not %q", wording.Clip(override, 40))
		}
	case f.Catalogue.Echo != "":
		f.yardstick, release.Source = f.served.Known(), "echoed"
	case f.newest != 0:
		f.yardstick, release.Source = f.newest.Known(), "advertised"
	case isV2:
		f.yardstick, release.Source = adcp.Line25, "inferred"
	default:
		f.yardstick, release.Source = adcp.Line31, "default"
	}
	if f.Protocol != observe.AAMP {
		release.Yardstick = f.yardstick.String()
	}
	return release, nil
}

// list joins words as a sentence does, and counts those past the first few.
func list(words []string, most int) string {
	if len(words) > most+1 {
		words = append(slices.Clone(words[:most]), fmt.Sprintf("%d more", len(words)-most))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Count writes a number with its noun: "1 product", "3 products".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// clause makes a sentence fit inside another.
func clause(sentence string) string {
	sentence = strings.TrimSuffix(sentence, ".")
	if len(sentence) > 1 && sentence[0] >= 'A' && sentence[0] <= 'Z' && (sentence[1] == ' ' || sentence[1] >= 'a') {
		return strings.ToLower(sentence[:1]) + sentence[1:]
	}
	return sentence
}
