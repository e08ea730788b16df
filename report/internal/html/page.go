package html

import (
	"cmp"
	"strconv"

	"rungcheck/report/internal/page"
)

func (m markup) article(p *page.Page) {
	m.raw("<article class=\"report\">\n<header>")
	m.element("p", "kicker", cmp.Or(p.Kind, "rungcheck"))
	m.raw("<h1>")
	m.element("bdi", "", p.Title)
	m.raw("</h1></header>\n")
	for _, alert := range p.Alerts {
		m.open("p", "class", "danger "+string(alert.Tone))
		m.element("b", "", alert.Label+":")
		m.text(" " + alert.Text)
		m.raw("</p>\n")
	}
	m.answer(p)
	m.sections(p.Cover, p.Contents)
	if p.Contents {
		m.contents(p.Sections)
	}
	m.sections(p.Sections, p.Contents)
	m.raw("</article>\n")
}

func (m markup) answer(p *page.Page) {
	if p.Badge == nil {
		m.element("p", "headline", p.Headline)
		m.pairs(p.Answer)
		return
	}
	m.raw(`<div class="verdict"><p class="score">`)
	m.element("span", "", p.Badge.Label)
	m.raw(" ")
	m.element("b", "", p.Badge.Figure)
	m.raw(" ")
	m.element("span", "", p.Badge.Caption)
	m.raw("</p>\n<div>")
	m.element("p", "headline", p.Headline)
	m.pairs(p.Answer)
	m.raw("</div></div>\n")
}

func (m markup) contents(sections []page.Section) {
	m.raw(`<nav class="contents" aria-label="Contents">`)
	for _, section := range sections {
		m.open("a", "href", "#"+section.ID)
		m.text(section.Title)
		m.raw("</a> ")
	}
	m.raw("</nav>\n")
}

func (m markup) sections(sections []page.Section, anchored bool) {
	for _, section := range sections {
		if anchored {
			m.open("section", "id", section.ID)
		} else {
			m.open("section")
		}
		m.section(section)
		m.raw("</section>\n")
	}
}

func (m markup) section(section page.Section) {
	m.element("h2", "", section.Title)
	m.element("p", "", section.Lead)
	m.stairs(section.Stairs)
	m.bars(section.Bars)
	m.pairs(section.Pairs)
	if section.Fold != "" {
		m.element("p", "fold-label", section.Fold)
		m.open("div", "class", "fold", "tabindex", "0", "role", "group", "aria-label", section.Fold)
	}
	m.grid(section.Grid)
	m.items(section.Items)
	if section.Fold != "" {
		m.raw("</div>")
	}
	for _, note := range section.Notes {
		m.element("p", "note", note)
	}
}

func (m markup) stairs(stairs []page.Stair) {
	if len(stairs) == 0 {
		return
	}
	m.raw("\n<ol class=\"stairs\">\n")
	for _, stair := range stairs {
		m.open("li", "class", "stair-"+string(stair.State))
		m.raw(`<div class="rise">`)
		m.element("span", "flag", stair.Flag)
		m.raw(`<div class="tread">`)
		m.element("b", "", stair.Name)
		m.raw(" ")
		m.element("span", "", stair.Status)
		m.raw("</div></div><p>")
		m.text(stair.Text)
		m.element("small", "", stair.Note)
		m.raw("</p></li>\n")
	}
	m.raw("</ol>")
}

func (m markup) pairs(pairs []page.Pair) {
	if len(pairs) == 0 {
		return
	}
	m.raw("\n<dl class=\"pairs\">\n")
	for _, pair := range pairs {
		m.raw("<dt>")
		m.text(pair.Label)
		m.raw("</dt>")
		m.open("dd", "class", string(pair.Tone))
		if pair.Literal {
			m.element("code", "", pair.Text)
		} else {
			m.text(pair.Text)
		}
		m.bullets(pair.Bullets)
		m.raw("</dd>\n")
	}
	m.raw("</dl>")
}

func (m markup) bullets(bullets []string) {
	if len(bullets) == 0 {
		return
	}
	m.raw("<ul>")
	for _, bullet := range bullets {
		m.element("li", "", bullet)
	}
	m.raw("</ul>")
}

// grid gives each cell its heading, for a screen so narrow that the columns are stacked.
func (m markup) grid(g *page.Grid) {
	if !g.HasRows() {
		return
	}
	m.raw("\n<table class=\"grid\">\n<thead><tr>")
	for _, heading := range g.Head {
		m.raw(`<th scope="col">`)
		m.text(heading)
		m.raw("</th>")
	}
	m.raw("</tr></thead>\n<tbody>\n")
	for _, row := range g.Rows {
		m.raw("<tr>")
		for column, cell := range row {
			class := string(cell.Tone)
			if g.IsFlexible(column) {
				class += " wraps"
			}
			m.open("td", "data-label", g.Head[column], "class", class)
			m.text(cell.Text)
			m.raw("</td>")
		}
		m.raw("</tr>\n")
	}
	m.raw("</tbody>\n</table>")
}

func (m markup) items(items []page.Item) {
	if len(items) == 0 {
		return
	}
	m.raw("\n<ul class=\"items\">\n")
	for _, item := range items {
		if len(item.Proof) > 0 {
			// The evidence follows the details element, since not every browser prints what a closed one holds.
			m.raw("<li><details><summary>")
			m.claim(item)
			m.raw(`<span class="opens">Evidence</span></summary></details><div class="proof">`)
			m.pairs(item.Details)
			m.pairs(item.Proof)
			m.raw("</div></li>\n")
			continue
		}
		m.raw(`<li><div class="claim">`)
		m.claim(item)
		m.raw("</div>")
		m.pairs(item.Details)
		m.raw("</li>\n")
	}
	m.raw("</ul>")
}

// claim writes the part of an item that is always shown.
func (m markup) claim(item page.Item) {
	m.raw("<span>")
	if item.Number > 0 {
		m.element("b", "", strconv.Itoa(item.Number)+".")
		m.raw(" ")
	}
	if item.Label != "" {
		m.element("span", "tag "+string(item.Tone), item.Label)
		m.raw(" ")
	}
	if item.Title != "" {
		m.element("b", "", item.Title)
		m.raw("<br>")
	}
	m.text(item.Text)
	m.raw("</span>")
}
