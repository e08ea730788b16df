package rungs

import (
	"regexp"
	"strings"
	"sync"

	"rungcheck/wording"
)

// This file holds the one reading of a seller's prose, which can only lower a score.

const maxQuoted = 320

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const (
	negation = `(\bnot|n['’]t|\bnever|\bno longer|\byet to)`
	fillers  = `( (yet|currently|presently|actually|really|fully|ever|be|been|being))*`
	working  = `(honou?r(ed|s)?|implement(ed|s)?|support(ed|s)?|enforce[ds]?|respect(ed|s)?|applied|used|wired|` +
		`available|functional|operational|enabled|checked|processed|recogni[sz]ed|acted (up)?on|in (effect|use)|` +
		`work(s|ing)?|do anything|have any effect|takes? effect)`
	idle = `(unsupported|unimplemented|unused|ignored|ignores (it|this)|disregarded|discarded|no-?op|` +
		`no effect|does nothing|(reserved|planned) for|for future use|coming soon|placeholder|stubbed)`
	conditionWord = `(when|whenever|if|unless|once|while|after|until|where|except|otherwise)`
)

var (
	// takesBack finds the words with which a description says that its field does nothing.
	takesBack = pattern(negation + fillers + ` ` + working + `\b|\b` + idle + `\b`)
	// clauseEnd divides a sentence where a condition stops applying.
	clauseEnd = pattern(`[;:()]| [-–—] |\b(but|however|though|although|so)\b`)
	// noCondition finds words that sound like a condition and set none: "even if", "if provided",
	// "until further notice".
	noCondition = pattern(`\beven (if|when)\b|\buntil\b.*|` +
		`\b(if|when) ((it|this|this field)( is)? )?` +
		`(set( to true)?|true|provided|present|given|sent|supplied|specified|passed)\b`)
	// condition finds a limit on when the field does nothing.
	condition = pattern(`\b` + conditionWord + `\b|\b(for|on) (non[-_ ]?guaranteed|guaranteed|completed|cancell?ed)\b`)
	// otherSubject finds a clause about something else than the field.
	otherSubject = pattern(`^\W*(unknown|other|extra|additional|duplicate|repeated|stale) \w+`)
)

// suspectWords are a quick test that spares most descriptions the patterns.
var suspectWords = []string{
	"not ", "n't", "n’t", "never", "no ", "no-op", "noop", "yet", "unsupported", "unimplemented", "unused", "ignore",
	"disregard", "discard", "nothing", "reserved", "planned", "future", "soon", "placeholder", "stub",
}

// disclaimerIn returns the sentence, if any, in which a description takes its field back.
// A condition, such as "ignored when the buy has ended", takes nothing back.
func disclaimerIn(descriptions []string) string {
	for _, description := range descriptions {
		for text := range strings.SplitAfterSeq(strings.Join(strings.Fields(description), " "), ". ") {
			if isDisclaimer(strings.ToLower(text)) {
				return wording.Clip(strings.TrimRight(text, ". "), maxQuoted)
			}
		}
	}
	return ""
}

func isDisclaimer(text string) bool {
	text = strings.NewReplacer("*", "", "`", "").Replace(text) // Markdown
	if !containsAny(text, suspectWords) {
		return false
	}
	for _, clause := range clauseEnd().Split(text, -1) {
		if !takesBack().MatchString(clause) || otherSubject().MatchString(clause) {
			continue
		}
		if !condition().MatchString(noCondition().ReplaceAllString(clause, "")) {
			return true
		}
	}
	return false
}

func containsAny(text string, words []string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
