package answers

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"rungcheck/pattern"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/version"
	"rungcheck/wording"
)

// Parse reads an answers file from YAML. It fails only on a text that is no answers
// file at all, or that does not name its seller. Other mistakes wait for Check.
func Parse(text string) (*File, error) {
	root, err := decodeDocument(text)
	if err != nil {
		return nil, err
	}
	p := parser{file: &File{}}
	p.readRoot(root)

	err = checkFormat(p.file.only(Head)[KeyFormatVersion])
	if err != nil {
		return nil, err
	}
	if p.listBytes > maxListBytes {
		return nil, refusal(Malformed, 0, "its lists come to more than the limit of %d MiB", maxListBytes>>20)
	}
	err = p.file.checkNamed()
	if err != nil {
		return nil, err
	}
	return p.file, nil
}

// checkFormat refuses a file that a later release wrote. One that names no format is of this one.
func checkFormat(format Value) error {
	if format.Text == "" {
		return nil
	}
	number, _ := terms.ParseNumber(format.Text)
	found, err := strconv.Atoi(number.String())
	if err != nil || found < 1 {
		return refusal(Malformed, format.Line, "%s is no format; write %s: %d",
			typed.Quote(format.Text), KeyFormatVersion, formatVersion)
	}
	err = version.CheckFormat("answers", found, formatVersion)
	if err != nil {
		return refusal(Malformed, format.Line, "%s", err)
	}
	return nil
}

// decodeDocument returns the one mapping that a file must be.
func decodeDocument(text string) (*yaml.Node, error) {
	if len(text) > MaxBytes {
		return nil, refusal(Malformed, 0, "the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	decoder := yaml.NewDecoder(strings.NewReader(undoPasting(text)))
	var first yaml.Node
	err := decoder.Decode(&first)
	switch {
	case errors.Is(err, io.EOF):
		return nil, refusal(Malformed, 0, "the file is empty; %s", StartAfresh)
	case err != nil:
		return nil, refusal(Malformed, 0, "the file is not valid YAML (%s); indent with spaces, "+
			"put quotes around text that has a colon, and save it as UTF-8", strings.TrimPrefix(err.Error(), "yaml: "))
	case first.Content[0].Kind != yaml.MappingNode:
		return nil, refusal(Malformed, 0, "this is not an answers file; %s", StartAfresh)
	}
	var second yaml.Node
	err = decoder.Decode(&second)
	if errors.Is(err, io.EOF) || err == nil && isBlank(second.Content[0]) {
		return first.Content[0], nil
	}
	return nil, refusal(Malformed, second.Line, "a second document starts after ---; keep all the answers in one")
}

var (
	// lineStart is a line's indent, its dash and its key, where only plain spaces will do.
	lineStart = pattern.AnyCase(`(?m)^[ \x{a0}-]*(\w+:[ \x{a0}]*)?`)
	codeFence = pattern.AnyCase("(?m)^```\\w*")
)

// undoPasting removes what an email or a chat adds to YAML, and keeps every line's number.
func undoPasting(text string) string {
	text = codeFence().ReplaceAllString(text, "")
	return lineStart().ReplaceAllStringFunc(text, func(start string) string {
		return strings.ReplaceAll(start, "\u00a0", " ")
	})
}

// maxListBytes bounds what YAML's aliases can make of a small file.
const maxListBytes = 4 * MaxBytes

// parser fills a file from YAML's nodes. Unlike the library's own decoding, it keeps
// each value as typed, with its line, and forgives the spelling of keys.
type parser struct {
	file      *File
	listBytes int
}

func (p *parser) malformed(at Location, node *yaml.Node, detail wording.Message) {
	at.Line = node.Line
	p.file.unread = append(p.file.unread, Problem{Code: Malformed, At: at, Detail: detail})
}

func (p *parser) readRoot(root *yaml.Node) {
	keys := Head.Keys()
	for _, section := range Sections() {
		keys = append(keys, Key(section))
	}
	head := Entry{}
	p.file.Add(Head, head)
	p.eachKey(Location{}, root, keys, func(key Key, value *yaml.Node) {
		if slices.Contains(Head.Keys(), key) {
			head[key] = p.readValue(Location{Key: key}, value)
		} else {
			p.readSection(Section(key), value)
		}
	})
}

// maxUnread stops a file of nothing but mistakes from being searched for suggestions.
const maxUnread = 200

// eachKey visits the values of a mapping, and reports keys that are unknown or repeated.
func (p *parser) eachKey(at Location, mapping *yaml.Node, known []Key, visit func(Key, *yaml.Node)) {
	given := map[Key]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(p.file.unread) >= maxUnread {
			return
		}
		key, err := typed.Choice(pair[0].Value, "key", known)
		switch {
		case err != nil:
			p.malformed(at, pair[0], wording.Of(err))
		case given[key]:
			p.malformed(at, pair[0], wording.Say("%s is given twice; keep one, or start a new entry with a dash", key))
		default:
			given[key] = true
			visit(key, resolve(pair[1]))
		}
	}
}

func (p *parser) readSection(section Section, node *yaml.Node) {
	items := []*yaml.Node{node} // the plan, or a lone entry without its dash
	if node.Kind == yaml.SequenceNode && section != OwnPlan {
		items = p.itemsOf(Location{Section: section}, node)
	}
	for _, item := range items {
		if isBlank(item) {
			continue
		}
		at := Location{Section: section, Entry: len(p.file.Entries(section))}
		entry := Entry{}
		p.file.Add(section, entry)
		if item.Kind != yaml.MappingNode {
			p.malformed(at, item, wording.Say("lines of the form `key: value` are expected here"))
			continue
		}
		p.eachKey(at, item, section.Keys(), func(key Key, value *yaml.Node) {
			entry[key] = p.readValue(Location{Section: section, Entry: at.Entry, Key: key}, value)
		})
	}
}

func (p *parser) itemsOf(at Location, sequence *yaml.Node) []*yaml.Node {
	if len(sequence.Content) > MaxEntries {
		p.malformed(at, sequence, wording.Say("a list may have %d entries at most", MaxEntries))
		return nil
	}
	items := make([]*yaml.Node, len(sequence.Content))
	for i, item := range sequence.Content {
		items[i] = resolve(item)
	}
	return items
}

func (p *parser) readValue(at Location, node *yaml.Node) Value {
	if !at.Key.isList() {
		return Value{Text: p.readText(at, node), Line: node.Line}
	}
	var items []string
	if node.Kind == yaml.SequenceNode {
		for _, item := range p.itemsOf(at, node) {
			items = append(items, p.readText(at, item))
		}
	} else {
		items = typed.List(p.readText(at, node))
	}
	for _, item := range items {
		p.listBytes += len(item)
	}
	if p.listBytes > maxListBytes {
		return Value{}
	}
	return Value{Text: typed.JoinList(items), Line: node.Line}
}

func (p *parser) readText(at Location, node *yaml.Node) string {
	switch {
	case isBlank(node):
		return ""
	case node.Kind != yaml.ScalarNode:
		p.malformed(at, node, wording.Say("one value is expected here; "+
			"put quotes around text that has a colon or brackets"))
		return ""
	}
	text := strings.TrimSpace(node.Value)
	// YAML takes the end of `source: order #12` for a comment.
	if node.Style == 0 && numberedComment().MatchString(node.LineComment) {
		text += " " + node.LineComment
	}
	return text
}

var numberedComment = pattern.AnyCase(`^#\d`)

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.Tag == "!!null" || strings.TrimSpace(node.Value) == "")
}
