package redact

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// This file takes a reply apart, so that a secret that could be there by chance is
// replaced only inside a value, and never in the JSON or the event stream around it.

// deepestJSON is how many times JSON is looked for inside a string of other JSON.
const deepestJSON = 3

// place is where in a reply's JSON a value stands. The zero value is outside any.
type place struct {
	member   string // whose value it is, or whose list it is in
	parent   string // the member that holds that one
	inSchema bool   // it is part of a tool's schema
	depth    int    // how many strings it is inside
}

func (p place) child(member string) place {
	return place{member: member, parent: p.member, inSchema: p.inSchema || member == "inputSchema", depth: p.depth}
}

// search replaces one secret by where it stands.
type search struct {
	secret
	ownSegments []string // of the addresses that are being probed
}

// inText replaces the secret in any mix of JSON, events and prose.
func (s search) inText(text string, at place) string {
	if !s.isIn(text) {
		return text
	}
	if at.depth > deepestJSON {
		return s.inValue(text, at)
	}
	// JSON may go on over the lines of an event. Blanks keep every position as it is.
	joined := strings.ReplaceAll(text, "\ndata:", "\n     ")
	var out strings.Builder
	for text != "" {
		start := startOfJSON(joined)
		out.WriteString(s.inLines(text[:start], at))
		end := start + s.inJSON(&out, text[start:], joined[start:], at)
		text = text[end:]
		joined = joined[end:]
	}
	return out.String()
}

// startOfJSON returns where the first object or list begins, or else the text's length.
func startOfJSON(text string) int {
	for i := range len(text) {
		if text[i] != '{' && text[i] != '[' {
			continue
		}
		rest := strings.TrimLeft(text[i+1:], " \t\r\n")
		if strings.HasPrefix(rest, `"`) || text[i] == '[' && strings.HasPrefix(rest, "{") {
			return i
		}
	}
	return len(text)
}

// inJSON writes out the JSON that text starts with, as far as it is valid, and returns its length.
func (s search) inJSON(out *strings.Builder, text, joined string, at place) int {
	decoder := jsontext.NewDecoder(strings.NewReader(joined),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var open []place // of each object and list that has begun
	copied := 0
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return copied
		}
		end := int(decoder.InputOffset())
		start := end - len(strings.TrimLeft(joined[copied:end], " \t\r\n,:"))
		written := text[start:end]
		container, length := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case kind == '{', kind == '[':
			open = append(open, at)
		case kind == '}', kind == ']':
			at = open[len(open)-1]
			open = open[:len(open)-1]
		case container == '{' && length%2 == 1:
			name := token.String()
			at = open[len(open)-1].child(name)
			written = requoted(written, name, s.inName(name))
		case kind == '"':
			value := token.String()
			written = requoted(written, value, s.inString(value, at))
		case kind == '0' && s.isNumber(written, at):
			written = "1" // the reply must stay JSON
		}
		out.WriteString(text[copied:start])
		out.WriteString(written)
		copied = end
		if len(open) == 0 {
			return copied
		}
	}
}

// requoted returns a string as it was written, unless its value has changed.
func requoted(written, value, clean string) string {
	if clean == value {
		return written
	}
	quoted, _ := jsontext.AppendQuote(nil, clean) // it mends any invalid UTF-8
	return string(quoted)
}

func (s search) inString(value string, at place) string {
	if at.isID() || startOfJSON(value) == len(value) {
		return s.inValue(value, at)
	}
	at.depth++
	return s.inText(value, at)
}

// inLines replaces the secret outside JSON, and leaves the fields that run an event stream.
func (s search) inLines(text string, at place) string {
	if !s.ambiguous || at.depth > 0 {
		return s.inValue(text, at)
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		field, value, _ := strings.Cut(line, ":")
		word := strings.TrimSpace(value)
		switch {
		case field == "data":
			out.WriteString("data:" + strings.Replace(value, word, s.inValue(word, at), 1))
		case (field == "event" || field == "id" || field == "retry") && !strings.Contains(word, " "):
			out.WriteString(line)
		default:
			out.WriteString(s.inValue(line, at))
		}
	}
	return out.String()
}

func (s search) inName(name string) string {
	if s.ambiguous && !s.mixed() {
		return name
	}
	return s.replaceIn(name, nil)
}

func (s search) isNumber(number string, at place) bool {
	found := number == s.text || len(s.text) >= shortestKey && strings.Contains(number, s.text)
	return found && !at.inSchema && !isScoredMember(at.member)
}

// inValue replaces the secret in one string, or in a stretch of prose.
func (s search) inValue(value string, at place) string {
	switch {
	case !s.isIn(value), s.guessed && at.member == productIDMember:
		return value
	case !s.ambiguous:
		return s.replaceIn(value, nil)
	case at.isScored(value), at.inSchema && !s.mixed(), at.member == "name" && s.ordinary && s.couldBeInName():
		return value
	case isLink(value):
		return s.replaceIn(value, s.isChanceInLink)
	case at.member == "name" && !s.mixed():
		return s.replaceIn(value, isInsideWord) // answers may name a product
	}
	return s.replaceIn(value, s.isChanceInProse)
}
