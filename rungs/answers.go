package rungs

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
	"go.yaml.in/yaml/v3"

	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// AnswersVersion is the version of the answers file.
const AnswersVersion = 1

// Limits on an answers file.
const (
	MaxAnswersBytes  = 1 << 20
	maxAnswerEntries = 500 // in one list
	maxAnswerText    = 8 << 10
)

// Answers is an answers file as it was typed. Nothing in it has been judged yet.
type Answers struct {
	FormatVersion Entry              `yaml:"format_version"`
	Seller        Entry              `yaml:"seller"`
	Questions     []WrittenReply     `yaml:"questions"`
	ToolFields    []WrittenField     `yaml:"tool_fields"`
	Actions       []WrittenAction    `yaml:"actions"`
	Tolerances    []WrittenTolerance `yaml:"tolerances"`
	Cancellation  []WrittenPolicy    `yaml:"cancellation"`
	Plan          WrittenPlan        `yaml:"plan"`
}

// Entry is one typed value, and the line on which it stands.
type Entry struct {
	Text string
	Line int
}

// Entries is a list, typed as one or with commas.
type Entries struct {
	Items []string
	Line  int
}

// Provenance says where a written term can be found. A term without it earns nothing.
type Provenance struct {
	Source Entry `yaml:"source"`
	Date   Entry `yaml:"date"`
}

// WrittenReply is the answer to one of the eight questions, in words.
type WrittenReply struct {
	Number Entry `yaml:"number"`
	Answer Entry `yaml:"answer"`
	Provenance
}

// WrittenField says whether the seller honours a tool field that could not be seen.
type WrittenField struct {
	Field     Entry `yaml:"field"`
	Supported Entry `yaml:"supported"`
	Provenance
}

// WrittenAction is an allowed change, for products that publish none.
type WrittenAction struct {
	Action     Entry   `yaml:"action"`
	Modes      Entries `yaml:"modes"`
	DoneWithin Entry   `yaml:"done_within"`
	Products   Entries `yaml:"products"` // empty means all
	Provenance
}

// WrittenTolerance gives the limits of a conditional change.
type WrittenTolerance struct {
	Action       Entry   `yaml:"action"`
	MaxPercent   Entry   `yaml:"max_delta_percent"`
	MaxAmount    Entry   `yaml:"max_delta_amount"`
	MaxChange    Entry   `yaml:"max_change"`
	MaxAdditions Entry   `yaml:"max_additions"`
	MaxRemovals  Entry   `yaml:"max_removals"`
	Limit        Entry   `yaml:"limit"` // for an action that AdCP has no bounds for
	Products     Entries `yaml:"products"`
	Provenance
}

// WrittenPolicy is cancellation terms, for products that publish none.
type WrittenPolicy struct {
	Notice   Entry   `yaml:"notice"`
	Fee      Entry   `yaml:"fee"`
	Percent  Entry   `yaml:"percent"`
	Amount   Entry   `yaml:"amount"`
	Products Entries `yaml:"products"`
	Provenance
}

// WrittenPlan is the buyer's own plan.
type WrittenPlan struct {
	Total       Entry `yaml:"total"`
	Threshold   Entry `yaml:"reallocation_threshold"`
	Unlimited   Entry `yaml:"reallocation_unlimited"`
	HumanReview Entry `yaml:"human_review_required"`
	Mode        Entry `yaml:"governance_mode"`
}

// AnswerError is a mistake in an answers file.
type AnswerError struct {
	Line    int // 0 when it concerns the whole file
	Problem string
}

func (e *AnswerError) Error() string {
	if e.Line == 0 {
		return "answers: " + e.Problem
	}
	return fmt.Sprintf("answers, line %d: %s", e.Line, e.Problem)
}

func mistake(line int, format string, args ...any) error {
	return &AnswerError{line, fmt.Sprintf(format, args...)}
}

// ParseAnswers reads an answers file's text, and checks its keys.
func ParseAnswers(text string) (*Answers, error) {
	const fresh = "write a new one with `rungcheck answers FILE.har`"
	if len(text) > MaxAnswersBytes {
		return nil, mistake(0, "the file is larger than the limit of %d MiB", MaxAnswersBytes>>20)
	}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&root)
	switch {
	case errors.Is(err, io.EOF):
		return nil, mistake(0, "the file is empty; %s", fresh)
	case err != nil:
		return nil, mistake(0, "the file is not valid YAML (%s); indent with spaces, put quotes around text that has a colon, and save it as UTF-8",
			strings.TrimPrefix(err.Error(), "yaml: "))
	case root.Content[0].Kind != yaml.MappingNode:
		return nil, mistake(0, "this is not an answers file; %s", fresh)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, mistake(second.Line, "a second document starts after ---; keep all the answers in one")
	}
	answers := &Answers{}
	err = decodeNode(root.Content[0], reflect.ValueOf(answers).Elem())
	switch version := answers.FormatVersion; {
	case version.Text != "" && !exact(version.Text).Equal(exact(fmt.Sprint(AnswersVersion))):
		return nil, mistake(version.Line, "this rungcheck reads answers format %d, not %s; upgrade rungcheck", AnswersVersion, wording.Clip(version.Text, 20))
	case err != nil:
		return nil, err
	case new(redact.Redactor).AddURL(answers.Seller.Text):
		return nil, mistake(answers.Seller.Line, "the address holds a secret, and this file goes into exhibits; write %s", redact.URL(answers.Seller.Text))
	case answers.Seller.Text == "":
		return nil, mistake(0, "the file does not name its seller; add a line such as `seller: https://sales.example/mcp`")
	}
	return answers, nil
}

// decodeNode fills a part of Answers. Unlike the library's own decoding it keeps
// each value as typed, with its line, and forgives the case of keys.
func decodeNode(node *yaml.Node, into reflect.Value) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	empty := node.Kind == yaml.ScalarNode && (node.Tag == "!!null" || strings.TrimSpace(node.Value) == "")
	switch target := into.Addr().Interface().(type) {
	case *Entry:
		if target.Line = node.Line; node.Kind != yaml.ScalarNode || len(node.Value) > maxAnswerText {
			return mistake(node.Line, "one short value is expected here; put quotes around text that has a colon or brackets")
		} else if !empty {
			target.Text = strings.TrimSpace(node.Value)
			// YAML takes the rest of `source: order #12` for a comment.
			if comment := node.LineComment; node.Style == 0 && len(comment) > 1 && comment[1] >= '0' && comment[1] <= '9' {
				target.Text += " " + comment
			}
		}
		return nil
	case *Entries:
		var items []Entry
		err := decodeNode(node, reflect.ValueOf(&items).Elem())
		for _, item := range items {
			if node.Kind == yaml.ScalarNode {
				target.Items = SplitList(item.Text)
			} else if item.Text != "" {
				target.Items = append(target.Items, item.Text)
			}
		}
		target.Line = node.Line
		return err
	}
	switch {
	case empty:
		return nil
	case into.Kind() == reflect.Slice:
		return decodeList(node, into)
	case node.Kind != yaml.MappingNode:
		return mistake(node.Line, "lines of the form `key: value` are expected here")
	}
	return decodeKeys(node, into)
}

// SplitList reads a list that was typed with commas or semicolons.
func SplitList(text string) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func decodeList(node *yaml.Node, into reflect.Value) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node} // a lone item, without its dash
	}
	if len(items) > maxAnswerEntries {
		return mistake(node.Line, "a list may have %d entries at most", maxAnswerEntries)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeNode(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeKeys(node *yaml.Node, into reflect.Value) error {
	fields := slices.DeleteFunc(reflect.VisibleFields(into.Type()), func(f reflect.StructField) bool { return f.Anonymous })
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Tag.Get("yaml")
	}
	var problem error
	given := map[int]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		i := slices.Index(keys, normalWord(key.Value))
		var err error
		switch {
		case i < 0:
			err = mistake(key.Line, "%s", unknownWord("key", key.Value, keys))
		case given[i]:
			err = mistake(key.Line, "%s is given twice; keep one, or start a new entry with a dash", keys[i])
		default:
			given[i], err = true, decodeNode(pair[1], into.FieldByIndex(fields[i].Index))
		}
		if problem == nil {
			problem = err // reading goes on, so that a newer format is named as such
		}
	}
	return problem
}

// normalWord spells a key or a choice one way.
func normalWord(word string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(word, ".")), func(r rune) bool { return r == ' ' || r == '-' || r == '_' || r == '\u00a0' }), "_")
}

func unknownWord(what, word string, known []string) string {
	word = wording.Clip(word, 40)
	distance := func(candidate string) int { return smetrics.WagnerFischer(normalWord(word), candidate, 1, 1, 1) }
	if nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }); distance(nearest) <= min(3, len(nearest)/2) {
		return fmt.Sprintf("unknown %s %q; did you mean %s?", what, word, nearest)
	}
	return fmt.Sprintf("unknown %s %q; use one of %s", what, word, strings.Join(known, ", "))
}
