package report

import (
	"bytes"
	"cmp"
	_ "embed" // the template and the stylesheet
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"sync"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/page"
	"rungcheck/rungs/diff"
)

var (
	//go:embed history.css
	historyStyles string
	//go:embed history.tmpl
	historySource string
)

var historyTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"section": html.Section}
	return template.Must(template.New("history").Funcs(functions).Parse(html.UnixLines(historySource)))
})

const (
	openCharts  = 12  // sellers' charts that are not folded away
	smallMarket = 120 // sellers, up to which even a steady one has a chart
)

// historyBody is what the template draws. Its text is already safe.
type historyBody struct {
	Title, Headline string
	Notices         page.Section
	Market          []marketFigure
	MarketCSV       template.URL
	Charts, Folded  []sellerFigure
	AllCharted      bool
	Tables          []page.Section
}

// marketFigure is a chart, and the same chart as a file to save.
type marketFigure struct {
	Drawing  template.HTML
	FileName string
	File     template.URL
}

// sellerFigure is one seller's rung over time. A chart each keeps lines from hiding one
// another, since most sellers share a rung.
type sellerFigure struct {
	Name, Address, Summary string
	Plot                   template.HTML
}

func (v historyView) writeHTML(w io.Writer) error {
	p := v.page()
	p.MakeSafe()
	var marketCSV bytes.Buffer
	if err := v.writeMarketCSV(&marketCSV); err != nil {
		return err
	}
	body := historyBody{
		Title:      p.Title,
		Headline:   p.Headline,
		MarketCSV:  dataURL("text/csv;charset=utf-8", marketCSV.Bytes()),
		AllCharted: len(v.Tracks) <= smallMarket,
		Tables:     p.Sections,
	}
	if p.Sections[0].ID == noticesID {
		body.Notices = p.Sections[0]
		body.Tables = p.Sections[1:]
	}
	for _, chart := range v.marketCharts() {
		drawing := chart.draw()
		body.Market = append(body.Market, marketFigure{
			Drawing:  template.HTML(drawing),
			FileName: chart.fileName,
			File:     dataURL("image/svg+xml", []byte(drawing)),
		})
	}
	if !v.marketOnly {
		body.Charts, body.Folded = splitAfter(v.sellerFigures(body.AllCharted), openCharts)
	}

	document := searchableDocument(p)
	document.CSS += historyStyles
	return buffered(w, func(out io.Writer) error {
		return document.Write(out, func() error { return historyTemplate().Execute(out, body) })
	})
}

// dataURL holds a file in a link, so that saving it needs no request.
func dataURL(mediaType string, content []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
}

func (v historyView) sellerFigures(all bool) []sellerFigure {
	var figures []sellerFigure
	for _, track := range v.Tracks {
		flat := slices.Contains([]diff.Trend{diff.Steady, diff.NeverScored}, track.Trend())
		if flat && !all {
			continue
		}
		figure := sellerFigure{
			Name:    Clean(cmp.Or(track.Name, sellerAddress(track.Seller))),
			Summary: Clean(v.describeTrack(track)),
			Plot:    v.plot(track),
		}
		if track.Name != "" {
			figure.Address = Clean(sellerAddress(track.Seller))
		}
		figures = append(figures, figure)
	}
	return figures
}
