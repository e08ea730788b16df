package report

import (
	"fmt"
	"html/template"
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

// The measures of a seller's chart. Its heights are pixels and its widths are
// percentages, so that it stretches and its text does not.
const (
	plotTop   = 10
	rungStep  = 20
	plotFoot  = plotTop + rungStep*int(rungs.Top-1)
	plotLeft  = 7.0
	plotWidth = 92.0
)

// sellerPlot draws the inside of a seller's chart. It holds no text from a seller or the user.
type sellerPlot struct {
	strings.Builder
	slot float64 // the width of one sweep
}

func (p *sellerPlot) x(sweep int) float64 { return plotLeft + p.slot*(float64(sweep)+0.5) }

func rungY(rung rungs.Rung) int { return plotFoot - rungStep*int(rung-1) }

func (v historyView) plot(track diff.Track) template.HTML {
	p := &sellerPlot{slot: plotWidth / float64(len(track.Points))}
	p.axes(v.dates)
	for i := 1; i < len(track.Points); i++ {
		p.step(i, track.Points[i-1], track.Points[i])
	}
	for i, point := range track.Points {
		p.mark(i, point, v.dates[i]+": "+describePoint(point))
	}
	return template.HTML(p.String())
}

func (p *sellerPlot) axes(dates []string) {
	const right = plotLeft + plotWidth
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		y := rungY(rung)
		fmt.Fprintf(p, `<text x="0" y="%d">%d</text>`, y+4, rung)
		fmt.Fprintf(p, `<line class="rule" x1="%g%%" x2="%g%%" y1="%d" y2="%d"/>`, plotLeft, right, y, y)
	}
	fmt.Fprintf(p, `<text x="%g%%" y="%d">%s</text>`, plotLeft, plotFoot+24, dates[0])
	if len(dates) > 1 {
		fmt.Fprintf(p, `<text x="%g%%" y="%d" text-anchor="end">%s</text>`, right, plotFoot+24, dates[len(dates)-1])
	}
}

// step joins a sweep's point to the one before it, if both have a rung.
func (p *sellerPlot) step(sweep int, from, to diff.Point) {
	if from.Ceiling == 0 || to.Ceiling == 0 {
		return
	}
	class := "path"
	if to.Moved == diff.ChangedMeasure {
		class += " remeasured"
	}
	fmt.Fprintf(p, `<line class="%s" x1="%.2f%%" y1="%d" x2="%.2f%%" y2="%d"/>`,
		class, p.x(sweep-1), rungY(from.Ceiling), p.x(sweep), rungY(to.Ceiling))
}

func (p *sellerPlot) mark(sweep int, point diff.Point, tip string) {
	tip = template.HTMLEscapeString(tip)
	switch point.Status {
	case "":
	case rungs.Scored:
		class := "whole"
		if point.Partial {
			class = "cut"
		}
		radius := min(4, max(p.slot, 1.5))
		fmt.Fprintf(p, `<circle class="%s" cx="%.2f%%" cy="%d" r="%.1f"><title>%s</title></circle>`,
			class, p.x(sweep), rungY(point.Ceiling), radius, tip)
	default:
		fmt.Fprintf(p, `<rect class="gap" x="%.2f%%" width="%.2f%%" y="%d" height="%d"><title>%s</title></rect>`,
			p.x(sweep)-p.slot/2, p.slot, plotTop-6, plotFoot-plotTop+12, tip)
	}
}
