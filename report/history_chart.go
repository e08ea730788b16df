package report

import (
	"cmp"
	_ "embed" // the template and the stylesheet
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

var (
	//go:embed history.css
	historyStyles string
	//go:embed history.tmpl
	historySource string
)

// historyTemplate is the common page with a body of its own.
var historyTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(html.UnixLines(historySource)))
})

const (
	briefCharts  = 120
	htmlDateRoom = 6 // sweeps that get a column each
)

// chart is one seller's rung over time. A chart each keeps lines from hiding one
// another, since most sellers share a rung.
type chart struct {
	Name, Address, Summary string
	Plot                   template.HTML
}

type historyPage struct {
	Title, Headline string
	Notices, Table  template.HTML
	Charts          []chart
}

func (v historyView) writeHTML(w io.Writer) error {
	p := v.page(briefCharts, htmlDateRoom)
	table := p.Sections[len(p.Sections)-1]
	table.Title = "As a table"
	body := historyPage{Title: p.Title, Headline: p.Headline, Notices: sectionFragment(page.Section{Items: noticeItems(v.notices())}), Table: sectionFragment(table)}
	for _, track := range v.Tracks {
		seller := track.Seller
		name := Clean(seller.Name)
		seller.Name = ""
		start := since(track)
		summary := "Since " + v.dates[start] + ": " + describePoint(track.Points[len(track.Points)-1])
		if start > 0 {
			summary += ". Before: " + describePoint(track.Points[start-1])
		}
		body.Charts = append(body.Charts, chart{cmp.Or(name, Clean(sellerLabel(seller))), cond(name == "", "", Clean(sellerLabel(seller))), summary + ".", v.plot(track)})
	}
	return html.Document{Title: p.Title, CSS: historyStyles}.Write(w, func() error { return historyTemplate().Execute(w, body) })
}

// The plot's heights, in pixels. Its widths are percentages, so that it stretches and its text does not.
const (
	plotTop  = 10
	rungStep = 20
	plotFoot = plotTop + rungStep*int(rungs.Top-1)
)

// plot draws the inside of a chart. It holds no text from a seller or the user.
func (v historyView) plot(track rungs.Track) template.HTML {
	const left, width = 7.0, 92.0
	slot := width / float64(len(track.Points))
	x := func(i int) float64 { return left + slot*(float64(i)+0.5) }
	y := func(rung rungs.Rung) int { return plotFoot - rungStep*int(rung-1) }
	radius := min(4, max(slot, 1.5))
	var svg strings.Builder
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		fmt.Fprintf(&svg, `<text x="0" y="%d">%d</text><line class="rule" x1="%g%%" x2="%g%%" y1="%d" y2="%[5]d"/>`, y(rung)+4, rung, left, left+width, y(rung))
	}
	for i, point := range track.Points {
		if i > 0 && min(point.Ceiling(), track.Points[i-1].Ceiling()) > 0 {
			fmt.Fprintf(&svg, `<line class="path" x1="%.2f%%" y1="%d" x2="%.2f%%" y2="%d"/>`, x(i-1), y(track.Points[i-1].Ceiling()), x(i), y(point.Ceiling()))
		}
	}
	for i, point := range track.Points {
		title := "<title>" + v.dates[i] + ": " + describePoint(point) + "</title>"
		switch {
		case point.Ceiling() > 0:
			fmt.Fprintf(&svg, `<circle class="%s" cx="%.2f%%" cy="%d" r="%.1f">%s</circle>`, cond(point.Partial, "cut", "whole"), x(i), y(point.Ceiling()), radius, title)
		case point.Status() != "":
			fmt.Fprintf(&svg, `<rect class="gap" x="%.2f%%" width="%.2f%%" y="%d" height="%d">%s</rect>`, x(i)-slot/2, slot, plotTop-6, plotFoot-plotTop+12, title)
		}
	}
	fmt.Fprintf(&svg, `<text x="%g%%" y="%d">%s</text>`, left, plotFoot+24, v.dates[0])
	if len(v.dates) > 1 {
		fmt.Fprintf(&svg, `<text x="%g%%" y="%d" text-anchor="end">%s</text>`, left+width, plotFoot+24, v.dates[len(v.dates)-1])
	}
	return template.HTML(svg.String())
}
