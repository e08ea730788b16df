package report

import (
	"fmt"
	"html/template"
	"strings"

	"rungcheck/rungs"
)

// barChart is a stacked bar for each sweep. It is drawn as an SVG document that needs no
// stylesheet, so that it looks the same when it is saved.
type barChart struct {
	title    string
	fileName string
	dates    []string
	layers   []barLayer // from the bottom up
}

// barLayer is one colour of every bar.
type barLayer struct {
	name   string
	colour barColour
	counts []int // one for each sweep
}

type barColour struct{ fill, text string }

var (
	// rungColours darken as the rung rises, so that they also read in grey.
	rungColours = [rungs.Top]barColour{
		{"#d6e4f3", chartInk}, {"#a3c2e3", chartInk}, {"#6b9bcd", chartInk}, {"#336aa3", "#fff"}, {"#16406b", "#fff"},
	}
	absentColour = barColour{"#e3e6ea", chartInk}
	unseenColour = barColour{"#f0cf8c", chartInk}
)

const (
	chartInk   = "#1b2430"
	chartMuted = "#556170"
)

func (v historyView) marketCharts() []barChart {
	layer := func(name string, colour barColour, count func(Sweep) int) barLayer {
		counts := make([]int, len(v.Totals))
		for i, totals := range v.Totals {
			counts[i] = count(totals)
		}
		return barLayer{name: name, colour: colour, counts: counts}
	}

	ladder := barChart{title: "Sellers on each rung", fileName: "rungs.svg", dates: v.dates}
	for rung := rungs.Top; rung >= 1; rung-- {
		onRung := func(s Sweep) int { return s.Ceilings[rung-1] }
		name := fmt.Sprintf("%d %s", rung, rung.Name())
		ladder.layers = append(ladder.layers, layer(name, rungColours[rung-1], onRung))
	}
	ladder.layers = append(ladder.layers, layer("not scored", unseenColour, Sweep.unscored))

	charts := []barChart{ladder}
	for _, field := range v.marketFields() {
		showingLayer := func(showing Showing, colour barColour) barLayer {
			return layer(showing.InWords(), colour, func(s Sweep) int { return s.countShowing(field, showing) })
		}
		name := Clean(field)
		charts = append(charts, barChart{
			title:    "Sellers publishing " + name,
			fileName: name + ".svg",
			dates:    v.dates,
			layers: []barLayer{
				showingLayer(Published, rungColours[rungs.Top-1]),
				showingLayer(InPart, rungColours[2]),
				showingLayer(Absent, absentColour),
				showingLayer(Unseen, unseenColour),
			},
		})
	}
	return charts
}

// The measures of a bar chart, in its own units.
const (
	barsWidth, barsHeight = 320, 250
	barsLeft, barsRight   = 44, 312
	barsTop, barsFoot     = 36, 186
	labelledWidth         = 30 // the narrowest bar, and
	labelledHeight        = 12 // the lowest, that has room for its number
)

// draw returns the chart as SVG.
func (c barChart) draw() string {
	var svg strings.Builder
	title := template.HTMLEscapeString(c.title)
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%d" height="%d" `,
		barsWidth, barsHeight, 2*barsWidth, 2*barsHeight)
	fmt.Fprintf(&svg, `role="img" aria-label="%s" font-family="sans-serif" font-size="11" fill="%s">`, title,
		chartMuted)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>`)
	fmt.Fprintf(&svg, `<text x="8" y="18" font-size="13" font-weight="bold" fill="%s">%s</text>`, chartInk, title)
	c.drawAxes(&svg)
	for sweep := range c.dates {
		c.drawBar(&svg, sweep)
	}
	c.drawKey(&svg)
	svg.WriteString("</svg>")
	return svg.String()
}

// tallest returns the total of the tallest bar, and at least 1.
func (c barChart) tallest() int {
	tallest := 1
	for sweep := range c.dates {
		total := 0
		for _, layer := range c.layers {
			total += layer.counts[sweep]
		}
		tallest = max(tallest, total)
	}
	return tallest
}

func (c barChart) drawAxes(svg *strings.Builder) {
	rule := func(y, count int) {
		fmt.Fprintf(svg, `<line x1="%d" x2="%d" y1="%d" y2="%d" stroke="#d5dbe3"/>`, barsLeft, barsRight, y, y)
		fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="end">%d</text>`, barsLeft-5, y+4, count)
	}
	rule(barsTop, c.tallest())
	rule(barsFoot, 0)
	fmt.Fprintf(svg, `<text x="%d" y="%d">%s</text>`, barsLeft, barsFoot+15, c.dates[0])
	if last := len(c.dates) - 1; last > 0 {
		fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, barsRight, barsFoot+15, c.dates[last])
	}
}

func (c barChart) drawBar(svg *strings.Builder, sweep int) {
	slot := float64(barsRight-barsLeft) / float64(len(c.dates))
	width := 0.8 * slot
	middle := barsLeft + slot*(float64(sweep)+0.5)
	perSeller := float64(barsFoot-barsTop) / float64(c.tallest())
	top := float64(barsFoot)
	for _, layer := range c.layers {
		count := layer.counts[sweep]
		if count == 0 {
			continue
		}
		height := perSeller * float64(count)
		top -= height
		fmt.Fprintf(svg, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s">`,
			middle-width/2, top, width, height, layer.colour.fill)
		fmt.Fprintf(svg, `<title>%s, %s: %d</title></rect>`, c.dates[sweep], layer.name, count)
		if width >= labelledWidth && height >= labelledHeight {
			fmt.Fprintf(svg, `<text x="%.1f" y="%.1f" text-anchor="middle" fill="%s">%d</text>`,
				middle, top+height/2+4, layer.colour.text, count)
		}
	}
}

// drawKey names the layers, in two rows.
func (c barChart) drawKey(svg *strings.Builder) {
	columns := (len(c.layers) + 1) / 2
	for i, layer := range c.layers {
		x := 8 + (i%columns)*(barsRight/columns)
		y := barsFoot + 36 + (i/columns)*17
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="10" height="10" fill="%s"/>`, x, y-9, layer.colour.fill)
		fmt.Fprintf(svg, `<text x="%d" y="%d">%s</text>`, x+14, y, layer.name)
	}
}
