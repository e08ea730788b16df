// Package terminal draws a page as plain text, wrapped to a width.
package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
)

// Style describes the terminal.
type Style struct {
	Width int // 0 means 80 columns
	Color bool
}

// The width is held within these, since longer lines are hard to read.
const (
	defaultWidth = 80
	minWidth     = 40
	maxWidth     = 160

	minTextWidth = 10 // beside a label, however long that is
	indent       = "  "
)

// columns returns the width that text is wrapped to.
func (s Style) columns() int { return min(max(cmp.Or(s.Width, defaultWidth), minWidth), maxWidth) }

// ink is the parameter of an ANSI escape sequence. The zero value is ordinary text.
type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "31"
	green  ink = "32"
	yellow ink = "33"
)

func inkOf(tone page.Tone) ink {
	switch tone {
	case page.Good:
		return green
	case page.Unsure:
		return yellow
	case page.Bad:
		return red
	}
	return ""
}

type screen struct {
	out     io.Writer
	columns int
	color   bool
	layout  *layout
}

// Write draws a page. It leaves errors of writing to w, which should be buffered.
func Write(w io.Writer, p *page.Page, style Style) error {
	s := screen{out: w, columns: style.columns(), color: style.Color, layout: &layout{}}
	s.paragraph("", p.Title, bold)
	if len(p.Alerts) > 0 {
		s.line("")
	}
	for _, alert := range p.Alerts {
		s.paragraph("", strings.ToUpper(alert.Label)+": "+alert.Text, inkOf(alert.Tone))
	}
	if p.Headline != "" {
		s.line("")
		s.paragraph("", p.Headline, bold)
	}
	if len(p.Answer) > 0 {
		s.line("")
		s.pairs(p.Answer)
	}
	for _, section := range slices.Concat(p.Cover, p.Sections) {
		s.line("")
		if err := s.section(section); err != nil {
			return err
		}
	}
	return nil
}

func (s screen) line(text string) { fmt.Fprintln(s.out, strings.TrimRight(text, " ")) }

func (s screen) paint(with ink, text string) string {
	if !s.color || with == "" || text == "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

// paragraph wraps text behind a prefix, and indents its further lines to match.
func (s screen) paragraph(prefix, text string, with ink) {
	margin := Width(prefix)
	for _, line := range Wrap(text, max(s.columns-margin, minTextWidth)) {
		s.line(prefix + s.paint(with, line))
		prefix = spaces(margin)
	}
}

func spaces(count int) string { return strings.Repeat(" ", count) }

func (s screen) section(section page.Section) error {
	if section.Title != "" {
		s.paragraph("", section.Title, bold)
	}
	if section.Lead != "" {
		s.paragraph(indent, section.Lead, "")
	}
	s.pairs(section.Pairs)
	if section.Grid.HasRows() {
		if err := s.grid(section.Grid); err != nil {
			return err
		}
	}
	for _, item := range section.Items {
		s.item(item)
	}
	for _, note := range section.Notes {
		s.paragraph(indent, note, faint)
	}
	return nil
}

// pairs lines the texts up in a column beside their labels.
func (s screen) pairs(pairs []page.Pair) {
	longest := 0
	for _, pair := range pairs {
		longest = max(longest, Width(pair.Label))
	}
	for _, pair := range pairs {
		s.pair(indent+pair.Label+spaces(longest-Width(pair.Label))+indent, pair)
	}
}

func (s screen) pair(prefix string, pair page.Pair) {
	margin := len(prefix) - len(strings.TrimLeft(prefix, " "))
	roomBeside := s.columns - Width(prefix)
	roomBelow := s.columns - margin - len(indent)
	// A digest or an address is copied, and so is not broken if it fits under the label.
	fitsOnlyBelow := !strings.Contains(pair.Text, " ") && Width(pair.Text) > roomBeside && Width(pair.Text) <= roomBelow
	if Width(prefix) > s.columns/2 || fitsOnlyBelow {
		s.paragraph(spaces(margin), prefix, "")
		prefix = spaces(margin) + indent
	}
	if pair.Text != "" || len(pair.Bullets) == 0 {
		s.paragraph(prefix, pair.Text, inkOf(pair.Tone))
		prefix = spaces(Width(prefix))
	}
	for _, bullet := range pair.Bullets {
		s.paragraph(prefix+"- ", bullet, "")
		prefix = spaces(Width(prefix))
	}
}

func (s screen) item(item page.Item) {
	prefix := indent + "- "
	if item.Number > 0 {
		prefix = indent + strconv.Itoa(item.Number) + ". "
	}
	margin := spaces(len(prefix))
	label := ""
	if item.Label != "" {
		label = "[" + item.Label + "]"
	}
	text := item.Text
	if item.Title != "" && text != "" {
		text = item.Title + ": " + text
	}
	for i, line := range Wrap(label+" "+cmp.Or(text, item.Title), s.columns-len(margin)) {
		if i == 0 && strings.HasPrefix(line, label) {
			line = s.paint(inkOf(item.Tone), label) + line[len(label):]
		}
		s.line(prefix + line)
		prefix = margin
	}
	for _, detail := range slices.Concat(item.Details, item.Proof) {
		s.pair(margin+detail.Label+": ", detail)
	}
}
