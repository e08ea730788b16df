package html

import (
	"strconv"

	"rungcheck/report/internal/page"
)

// bars draws each bar as a picture of its own, whose widths are attributes and not styles.
func (m markup) bars(bars []page.Bar) {
	if len(bars) == 0 {
		return
	}
	m.raw("\n<ul class=\"bars\">\n")
	for _, bar := range bars {
		m.open("li", "class", string(bar.Tone))
		m.element("bdi", "", bar.Label)
		m.raw(`<svg aria-hidden="true">`)
		m.rectangle("whole", bar.Whole)
		m.rectangle("part", bar.Part)
		m.raw("</svg>")
		m.element("span", "", bar.Text)
		m.raw("</li>\n")
	}
	m.raw("</ul>")
}

func (m markup) rectangle(class string, share float64) {
	m.open("rect", "class", class, "height", "100%", "width", strconv.FormatFloat(100*share, 'f', 1, 64)+"%")
	m.close("rect")
}
