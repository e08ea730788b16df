package rungs

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/pattern"
	"rungcheck/wording"
)

// This file holds the one reading of a seller's prose, which can only lower a score.

const maxQuoted = 320

const (
	negation = `(\bnot|n['’]t|\bnever|\bno longer|\byet to)`
	fillers  = `( (yet|currently|presently|actually|really|fully|ever|be|been|being))*`
	working  = `(honou?r(ed|s)?|implement(ed|s)?|support(ed|s)?|enforce[ds]?|respect(ed|s)?|applied|used|wired|` +
		`use$|(check|use|read|apply|validate|verify|compare|look at|act on) (it|this)|validated|verified|compared|` +
		`available|functional|operational|enabled|checked|processed|recogni[sz]ed|acted (up)?on|in (effect|use)|` +
		`work(s|ing)?|do anything|have any effect|takes? effect)`
	idle = `(unsupported|unimplemented|unused|ignored|ignores (it|this)|disregarded|discarded|no-?op|` +
		`no effect|does nothing|(reserved|planned) for (a |the )?(future|later)|for future use|coming soon|` +
		`placeholder|stubbed|todo|silently dropped|currently disabled|` +
		`(for (backwards? )?(compatibility|information)|informational|advisory|logged) only|` +
		`only (for (backwards? )?compatibility|logged)|` +
		`(will|to) be (supported|implemented|honou?red|enforced) (in|from|soon|later))`
	conditionWord = `(when|whenever|if|unless|once|while|after|until|where|except|otherwise)`
)

var (
	// takesBack finds the words with which a description says that its field does nothing.
	takesBack = pattern.Lazy(negation + fillers + ` ` + working + `\b|\b` + idle + `\b`)
	// statementEnd divides a sentence where a condition stops applying.
	statementEnd = pattern.Lazy(`[;:()—]| [-–] |\b(but|however|though|although|so)\b`)
	// clauseEnd divides a statement into clauses.
	clauseEnd = pattern.Lazy(`,|\band\b`)

	// condition finds a limit on when, or for what, the field does nothing.
	condition = pattern.Lazy(`\b` + conditionWord + `\b|effect on (billing|pricing|reporting)|` +
		`\b(for|on) (non[-_ ]?guaranteed|guaranteed|completed|cancell?ed)\b`)
	// conditionClause finds a clause that is only a condition on another.
	conditionClause = pattern.Lazy(`^\s*` + conditionWord + `\b`)
	// noCondition finds words that sound like a condition and set none, such as "even if" and "if provided".
	noCondition = pattern.Lazy(`\b(even|as) (if|when)\b|\buntil (further notice|.*\b(release|version|v?[0-9]))|` +
		`\b(if|when) ((it|this|this field)( is)? )?(set|true|provided|present|given|sent|supplied|specified|passed)\b`)
	// otherSubject finds a clause about something other than the field.
	otherSubject = pattern.Lazy(`^\W*(unknown|other|extra|additional|duplicate|repeated|stale) \w|` +
		`\bunused (budget|spend|funds|inventory)`)
)

// suspectWords are a quick test that spares most descriptions the patterns.
var suspectWords = []string{
	"not ", "n't", "n’t", "never", "no ", "no-op", "noop", "yet", "unsupported", "unimplemented", "unused", "ignore",
	"disregard", "discard", "nothing", "reserved", "planned", "future", "soon", "placeholder", "stub",
	"todo", "dropped", "disabled", "only", "will be", "to be",
}

// disclaimerIn returns the sentence, if any, in which a description takes its field back.
// A condition, such as "ignored when the buy has ended", takes nothing back.
func disclaimerIn(descriptions []string) string {
	for _, description := range descriptions {
		for text := range strings.SplitAfterSeq(strings.Join(strings.Fields(description), " "), ". ") {
			text = strings.TrimRight(text, ". ")
			if isDisclaimer(strings.ToLower(text)) {
				return wording.Clip(text, maxQuoted)
			}
		}
	}
	return ""
}

// QuotesHonouredArgument reports whether a stored finding is met by an argument whose whole
// schema it quotes, in which today's rubric finds nothing that takes the argument back.
func (f Finding) QuotesHonouredArgument() bool {
	if f.Outcome != Met || f.Evidence == nil || !slices.Contains(ConfirmableFields(), f.ID) {
		return false
	}
	quoted := f.Evidence.Excerpt.String()
	if !strings.Contains(f.Evidence.Pointer, "/inputSchema") || !gjson.Valid(quoted) {
		return false
	}
	descriptions := gjson.Get(quoted, "@dig:description").Array()
	disclaims := func(description gjson.Result) bool { return disclaimerIn([]string{description.Str}) != "" }
	return !strings.Contains(quoted, `"$ref"`) && !slices.ContainsFunc(descriptions, disclaims)
}

func isDisclaimer(text string) bool {
	text = strings.ReplaceAll(text, "*", "") // Markdown's emphasis
	if !slices.ContainsFunc(suspectWords, func(word string) bool { return strings.Contains(text, word) }) {
		return false
	}
	return slices.ContainsFunc(statementEnd().Split(text, -1), takesBackAlways)
}

func takesBackAlways(statement string) bool {
	clauses := clauseEnd().Split(noCondition().ReplaceAllString(statement, ""), -1)
	if slices.ContainsFunc(clauses, conditionClause().MatchString) {
		return false
	}
	return slices.ContainsFunc(clauses, func(clause string) bool {
		aside := condition().MatchString(clause) || otherSubject().MatchString(clause)
		return takesBack().MatchString(clause) && !aside
	})
}
