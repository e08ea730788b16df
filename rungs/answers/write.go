package answers

import (
	"fmt"
	"strconv"
	"strings"

	"rungcheck/pattern"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
)

// Guide holds the comments that help someone to fill a file in. Each is a list of
// lines that are short and safe to show.
type Guide struct {
	Top       []string
	Sections  map[Section][]string
	Questions map[string][]string // by the question's number
}

// Write returns the file as YAML for someone to fill in, with every key that suits an entry.
// It is written by hand, since its comments and blanks are the point.
func Write(file *File, guide Guide) string {
	w := yamlWriter{blanks: true}
	return w.file(file, guide)
}

type yamlWriter struct {
	out    strings.Builder
	blanks bool // keys and sections with no value are written too
}

func (w *yamlWriter) file(file *File, guide Guide) string {
	w.comment("", guide.Top)
	fmt.Fprintf(&w.out, "%s: %d\n", KeyFormatVersion, formatVersion)
	head := file.only(Head)
	for _, key := range []Key{KeySeller, KeyTenant, KeyAccount, KeyPlanName, KeyPlanLine} {
		if head[key].Text != "" {
			w.value("", key, head[key].Text)
		}
	}
	for _, section := range Sections() {
		if len(file.Entries(section)) == 0 && !w.blanks {
			continue
		}
		w.out.WriteString("\n")
		w.comment("", guide.Sections[section])
		fmt.Fprintf(&w.out, "%s:\n", section)
		if section == OwnPlan {
			w.entry(section, file.only(section), "  ", "  ")
			continue
		}
		for _, entry := range file.Entries(section) {
			w.comment("  ", guide.Questions[entry[KeyNumber].Text])
			w.entry(section, entry, "  - ", "    ")
		}
	}
	return w.out.String()
}

func (w *yamlWriter) comment(indent string, lines []string) {
	for _, line := range lines {
		fmt.Fprintf(&w.out, "%s# %s\n", indent, strings.Map(yamlSafe, line))
	}
}

// yamlSafe replaces a character that YAML forbids, or that would end a comment.
func yamlSafe(r rune) rune {
	if strconv.IsGraphic(r) {
		return r
	}
	return '?'
}

func (w *yamlWriter) entry(section Section, entry Entry, firstIndent, indent string) {
	prefix := firstIndent
	for _, key := range section.KeysFor(entry) {
		if entry[key].Text != "" || w.blanks {
			w.value(prefix, key, entry[key].Text)
			prefix = indent
		}
	}
}

// hintColumn is where the comments beside blank values start.
const hintColumn = 32

func (w *yamlWriter) value(prefix string, key Key, text string) {
	start := prefix + string(key) + ":"
	switch {
	case text != "" && key.isList():
		fmt.Fprintf(&w.out, "%s [%s]\n", start, quoteList(typed.List(text)))
	case text != "":
		fmt.Fprintf(&w.out, "%s %s\n", start, quote(text))
	case hint(key) != "":
		fmt.Fprintf(&w.out, "%-*s # %s\n", hintColumn, start, hint(key))
	default:
		fmt.Fprintln(&w.out, start)
	}
}

var plainWord = pattern.AnyCase(`^(?-i:[a-z0-9_]+)$`)

// quote writes a text as a YAML value. All of Go's escapes are valid in YAML's double quotes.
func quote(text string) string {
	if plainWord().MatchString(text) && text != "null" {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "?"))
}

func quoteList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ", ")
}

// hint says what goes in a blank.
func hint(key Key) string {
	switch key {
	case KeySupported, KeyHumanReview:
		return "yes or no"
	case KeyModes:
		return "such as self_serve"
	case KeyDoneWithin:
		return "if it waits for the seller, such as 4 hours"
	case KeyMinimumNotice:
		return "if it must be asked for ahead, such as 2 days"
	case KeyNotice:
		return "such as 14 days, or campaign"
	case KeyFee:
		return "such as percent_remaining"
	case KeyPercent:
		return "for percent_remaining, such as 25%"
	case KeyAmount:
		return "for fixed_fee, such as 5000 USD"
	case KeyProducts:
		return "ids or names; blank means all"
	case KeyInWriting:
		return "no, if it was only said"
	case KeyExpires:
		return "its last day, if it has one"
	case KeyTotal:
		return "such as 250000 USD"
	case KeyThreshold:
		return "above this a person must approve"
	case KeyUnlimited:
		return "yes, instead of a threshold"
	case KeyGovernanceMode:
		return "audit, advisory or enforce"
	case KeyNumber, KeyAnswer, KeyField, KeyAction, KeySource, KeyDate:
		return ""
	}
	return "such as " + ExampleOf(terms.Bound(key))
}

// ExampleOf returns a value that a bound could have.
func ExampleOf(bound terms.Bound) string {
	switch bound.Measure() {
	case terms.ByRate:
		return "10%"
	case terms.ByMoney:
		return "5,000 USD"
	case terms.ByPeriod:
		return "7 days"
	case terms.ByMoment:
		return "2027-03-31"
	case terms.ByCount:
		return "2"
	}
	return "at most 2 a week"
}
