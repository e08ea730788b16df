package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
)

// WriteAnswers writes an answers file, with comments that say what the scorecard
// leaves open and how to fill each part in.
func WriteAnswers(w io.Writer, answers *rungs.Answers, card *rungs.Scorecard) error {
	out := bufio.NewWriter(w)
	y, v := &yamlWriter{Writer: out}, view{Scorecard: card}
	y.comment("Answers from " + v.Title() + ". " + v.Verdict)
	y.comment("Fill in what the seller puts in writing, and give this file to --answers. A term counts only with its source (an email, a contract) " +
		"and its date (2027-01-31). What is blank or vague earns nothing, and nothing here overrides what the seller publishes.")
	fmt.Fprintf(y, "format_version: %d\nseller: %s\n", rungs.AnswersVersion, quote(answers.Seller.Text))

	y.list("questions", "The eight questions, in words. Questions 4 and 5 count only as the terms further down.")
	for _, reply := range answers.Questions {
		if n, err := strconv.Atoi(reply.Number.Text); err == nil && n >= 1 && n <= len(v.Questions) {
			q := v.Questions[n-1]
			y.comment(fmt.Sprintf("%d. [%s] %s", n, questionLabel(q), q.Text))
			y.comment("Seen: " + q.Seen)
			y.comment("Good: " + q.Good)
		}
		y.entry("number", reply.Number)
		y.value("answer", reply.Answer, "")
		y.provenance(reply.Provenance)
	}

	y.list("tool_fields", "Fields that could not be seen ("+strings.Join(rungs.ToolFieldNames, ", ")+"). Does the seller honour them?")
	for _, field := range answers.ToolFields {
		y.entry("field", field.Field)
		y.value("supported", field.Supported, "yes or no")
		y.provenance(field.Provenance)
	}

	y.list("actions", "The changes allowed on a live buy, for products that publish none. Add an entry for any other action, such as extend_flight. "+
		"Modes: "+strings.Join(rungs.Modes, ", ")+".")
	for _, action := range answers.Actions {
		y.entry("action", action.Action)
		y.values("modes", action.Modes, "such as self_serve")
		y.value("done_within", action.DoneWithin, "if it waits for the seller, such as 4 hours")
		y.values("products", action.Products, "ids; blank means all")
		y.provenance(action.Provenance)
	}

	y.list("tolerances", "Question 4: the limits of each conditional_self_serve change, as numbers. One limit is enough.")
	for _, tolerance := range answers.Tolerances {
		y.tolerance(tolerance)
	}

	y.list("cancellation", "Question 5: cancellation terms, for products that publish none. Fees: "+strings.Join(rungs.Fees, ", ")+".")
	for _, policy := range answers.Cancellation {
		y.dash = true
		y.value("notice", policy.Notice, "such as 14 days, or campaign")
		y.value("fee", policy.Fee, "such as percent_remaining")
		y.value("percent", policy.Percent, "for percent_remaining, such as 25%")
		y.value("amount", policy.Amount, "for fixed_fee, such as 5000 USD")
		y.values("products", policy.Products, "ids; blank means all")
		y.provenance(policy.Provenance)
	}

	y.list("plan", "Your own plan, not the seller's. It appears in the scorecard and in any exhibit.")
	y.indent = "  "
	y.value("total", answers.Plan.Total, "such as 250000 USD")
	y.value("reallocation_threshold", answers.Plan.Threshold, "above this a person must approve")
	y.value("reallocation_unlimited", answers.Plan.Unlimited, "yes, instead of a threshold")
	y.value("human_review_required", answers.Plan.HumanReview, "yes or no")
	y.value("governance_mode", answers.Plan.Mode, strings.Join(rungs.GovernanceModes, ", "))
	return out.Flush()
}

// yamlWriter writes YAML by hand, since its comments and blanks are the point.
type yamlWriter struct {
	io.Writer
	indent string
	dash   bool // the next value starts an entry
}

func (y *yamlWriter) comment(text string) {
	prefix := y.indent[:min(len(y.indent), 2)] + "# "
	for _, line := range terminal.Wrap(strings.ToValidUTF8(strings.Map(func(r rune) rune { return cond(r == 0xfffe || r == 0xffff, '?', r) }, Clean(text)), "?"), 78-len(prefix)) {
		fmt.Fprintln(y, prefix+line)
	}
}

func (y *yamlWriter) list(key, about string) {
	y.indent = ""
	fmt.Fprintln(y)
	y.comment(about)
	fmt.Fprintln(y, key+":")
	y.indent = "    "
}

func (y *yamlWriter) entry(key string, value rungs.Entry) {
	y.dash = true
	y.value(key, value, "")
}

func (y *yamlWriter) value(key string, value rungs.Entry, hint string) {
	y.line(key, quote(value.Text), hint)
}

func (y *yamlWriter) values(key string, values rungs.Entries, hint string) {
	quoted := make([]string, len(values.Items))
	for i, value := range values.Items {
		quoted[i] = quote(value)
	}
	y.line(key, cond(len(quoted) > 0, "["+strings.Join(quoted, ", ")+"]", ""), hint)
}

func (y *yamlWriter) line(key, value, hint string) {
	line := strings.TrimRight(cond(y.dash, "  - ", y.indent)+key+": "+value, " ")
	if y.dash = false; hint != "" && value == "" {
		line = fmt.Sprintf("%-32s # %s", line, hint)
	}
	fmt.Fprintln(y, line)
}

func (y *yamlWriter) provenance(p rungs.Provenance) {
	y.value("source", p.Source, "")
	y.value("date", p.Date, "")
}

func (y *yamlWriter) tolerance(t rungs.WrittenTolerance) {
	y.entry("action", t.Action)
	for _, limit := range []struct {
		key, hint string
		value     rungs.Entry
	}{
		{"max_delta_percent", "such as 10%", t.MaxPercent}, {"max_delta_amount", "such as 5000 USD", t.MaxAmount},
		{"max_change", "such as 7 days", t.MaxChange}, {"max_additions", "a number of packages", t.MaxAdditions},
		{"max_removals", "a number of packages", t.MaxRemovals}, {"limit", "such as at most 2 a week", t.Limit},
	} {
		if limit.value.Text != "" || slices.Contains(rungs.LimitKeys(t.Action.Text), limit.key) {
			y.value(limit.key, limit.value, limit.hint)
		}
	}
	y.values("products", t.Products, "ids; blank means all")
	y.provenance(t.Provenance)
}

// quote writes text as a YAML value. Go's escapes are all valid in YAML's double quotes.
func quote(text string) string {
	plain := !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if plain && text != "null" {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "?"))
}
