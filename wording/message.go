// Package wording keeps what is to be said apart from the words for it. Inner
// layers build a Message from facts; a front end words it last, for its own Reader.
package wording

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Message is something to say that is not yet worded: a format and its values.
// The zero value says nothing.
//
// Write a message as a clause, with no capital and no full stop, so that it can
// stand inside another. Sentence makes it stand alone.
type Message struct {
	*content // nil if it says nothing
}

// content is kept apart because a large scorecard has room for hundreds of thousands
// of messages, and most of them say nothing. It never changes once it is made.
type content struct {
	phrase   *Phrase // if set, the reader supplies the format
	format   string
	values   []any
	sentence bool // it stands alone, and is no clause
}

// Say returns a message with a format as in package fmt. A value that is a Message,
// a *Phrase or an error is worded for the same reader as the message itself.
func Say(format string, values ...any) Message {
	if format == "" {
		return Message{}
	}
	return Message{content: &content{format: format, values: values}}
}

// Verbatim returns a message that is the same text for every reader.
func Verbatim(text string) Message {
	if text == "" {
		return Message{}
	}
	return Say("%s", text)
}

// Sentence gives a clause its capital and, unless it is a question, its full stop.
// A value at the start, such as a tool's name, keeps its spelling.
func Sentence(clause Message) Message { return clause.asSentence(true) }

// Clause undoes Sentence, so that a message can stand inside another again. One that
// was read back from a file keeps the words that it was stored in.
func Clause(sentence Message) Message { return sentence.asSentence(false) }

func (m Message) asSentence(sentence bool) Message {
	if m.IsZero() {
		return Message{}
	}
	changed := *m.content
	changed.sentence = sentence
	return Message{content: &changed}
}

// Join puts a separator between the messages that say something.
func Join(separator string, messages ...Message) Message {
	var joined Message
	for _, message := range messages {
		switch {
		case message.IsZero():
		case joined.IsZero():
			joined = message
		default:
			joined = Say("%s%s%s", joined, separator, message)
		}
	}
	return joined
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.content == nil }

// Equal reports whether two messages were made from one format and equal values.
func (m Message) Equal(other Message) bool {
	switch {
	case m == other:
		return true
	case m.IsZero(), other.IsZero(), m.sentence != other.sentence:
		return false
	}
	return m.phrase == other.phrase && m.format == other.format &&
		slices.EqualFunc(m.values, other.values, reflect.DeepEqual)
}

// String words the message plainly, as for a document that anyone may read.
func (m Message) String() string { return Plain.Word(m) }

// MarshalText stores the message in its plain words.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// AppendText is MarshalText without the copy.
func (m Message) AppendText(to []byte) ([]byte, error) { return append(to, m.String()...), nil }

// UnmarshalText reads a stored message, which keeps the words that it was stored in.
func (m *Message) UnmarshalText(text []byte) error {
	*m = Verbatim(string(text))
	return nil
}

// Phrase is a piece of a message that readers need in different words, such as the
// name of a setting: a flag in a terminal, and a field's label in a web page.
type Phrase struct {
	// Plain is the format for a reader that has none of its own.
	Plain string
}

// With returns the phrase as a message, with the values that its format takes.
func (p *Phrase) With(values ...any) Message {
	return Message{content: &content{phrase: p, values: values}}
}

// Reader holds one audience's formats for the phrases that it words in its own way.
type Reader map[*Phrase]string

// Plain is the reader of a document. It knows of no flags and no controls.
var Plain Reader

// Word returns a message in the reader's words. It may hold a seller's text, so it
// must still be made safe to show.
func (r Reader) Word(m Message) string { return r.word(m, false) }

func (r Reader) word(m Message, capital bool) string {
	if m.IsZero() {
		return ""
	}
	format := r.formatOf(m)
	capital = capital || m.sentence
	if capital {
		format = Capitalise(format)
	}
	text := r.fill(format, m.values, capital)
	if m.sentence && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}

// fill puts the values into a format. The capital goes to a value that starts the text.
func (r Reader) fill(format string, values []any, capital bool) string {
	if len(values) == 0 && !strings.Contains(format, "%") {
		return format
	}
	const usualMost = 8
	worded := make([]any, 0, usualMost)
	for i, value := range values {
		startsText := i == 0 && strings.HasPrefix(format, "%")
		worded = append(worded, r.wordValue(value, capital && startsText))
	}
	return fmt.Sprintf(format, worded...)
}

func (r Reader) formatOf(m Message) string {
	if m.phrase == nil {
		return m.format
	}
	if own, ok := r[m.phrase]; ok {
		return own
	}
	return m.phrase.Plain
}

func (r Reader) wordValue(value any, capital bool) any {
	switch value := value.(type) {
	case Message:
		return r.word(value, capital)
	case *Phrase:
		return r.word(value.With(), capital)
	case error:
		return r.word(Of(value), capital)
	}
	return value
}

// Capitalise gives text a capital first letter.
func Capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	capital := unicode.ToUpper(first)
	if capital == first {
		return text
	}
	return string(capital) + text[size:]
}
