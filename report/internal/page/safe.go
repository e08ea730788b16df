package page

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// IsHazard reports whether a character acts instead of showing: terminal controls,
// bidirectional overrides and invisible marks. The two joiners are spared, since
// emoji and several scripts need them.
func IsHazard(char rune) bool {
	if char < utf8.RuneSelf {
		return char < ' ' || char == 0x7f
	}
	if char == zeroWidthNonJoiner || char == zeroWidthJoiner {
		return false
	}
	return unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// maxSpelt is how many hazards in one text are spelt out. The rest become "?".
const maxSpelt = 16

// Clean makes untrusted text safe to show on one line. Line breaks become spaces,
// and any other hazard is spelt out, so that nothing vanishes.
func Clean(text string) string {
	if isClean(text) {
		return text
	}
	var clean strings.Builder
	spelt := 0
	for _, char := range text {
		switch {
		case char == '\n' || char == '\r' || char == '\t':
			clean.WriteByte(' ')
		case IsHazard(char) && spelt < maxSpelt:
			spelt++
			fmt.Fprintf(&clean, "[%U]", char)
		case IsHazard(char):
			clean.WriteByte('?')
		default:
			clean.WriteRune(char)
		}
	}
	return clean.String()
}

func isClean(text string) bool {
	for _, char := range text {
		if char >= ' ' && char <= '~' {
			continue
		}
		if char == utf8.RuneError || IsHazard(char) {
			return false
		}
	}
	return true
}

// MakeSafe cleans every text on the page, in place.
func (p *Page) MakeSafe() {
	clean(&p.Kind, &p.Title, &p.Headline, &p.Footer)
	if p.Badge != nil {
		clean(&p.Badge.Label, &p.Badge.Figure, &p.Badge.Caption)
	}
	cleanItems(p.Alerts)
	cleanPairs(p.Answer)
	for i := range p.Cover {
		p.Cover[i].MakeSafe()
	}
	for i := range p.Sections {
		p.Sections[i].MakeSafe()
	}
}

// MakeSafe cleans every text in the section, in place.
func (s *Section) MakeSafe() {
	clean(&s.ID, &s.Title, &s.Lead, &s.Fold)
	for i := range s.Stairs {
		stair := &s.Stairs[i]
		clean(&stair.Name, &stair.Status, &stair.Flag, &stair.Text, &stair.Note)
	}
	for i := range s.Bars {
		clean(&s.Bars[i].Label, &s.Bars[i].Text)
	}
	cleanPairs(s.Pairs)
	if s.Grid != nil {
		cleanList(s.Grid.Head)
		for _, row := range s.Grid.Rows {
			for i := range row {
				clean(&row[i].Text)
			}
		}
	}
	cleanItems(s.Items)
	cleanList(s.Signatories)
	cleanList(s.Notes)
}

func cleanItems(items []Item) {
	for i := range items {
		item := &items[i]
		clean(&item.Label, &item.Title, &item.Text)
		cleanPairs(item.Details)
		cleanPairs(item.Proof)
	}
}

func cleanPairs(pairs []Pair) {
	for i := range pairs {
		clean(&pairs[i].Label, &pairs[i].Text)
		cleanList(pairs[i].Bullets)
	}
}

func cleanList(texts []string) {
	for i := range texts {
		clean(&texts[i])
	}
}

// clean writes only where it must, since a list may be shared with other pages.
func clean(texts ...*string) {
	for _, text := range texts {
		if !isClean(*text) {
			*text = Clean(*text)
		}
	}
}
