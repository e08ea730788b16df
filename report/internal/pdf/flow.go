package pdf

// column is text that has been broken into lines, and where it goes.
type column struct {
	x     float64
	lines []string
	style textStyle
}

func (d *document) column(x, width float64, text string, style textStyle) column {
	return column{x, d.lines(text, style, width), style}
}

// row is columns side by side. They share the leading of the first.
type row []column

func (r row) lineCount() (count int) {
	for _, c := range r {
		count = max(count, len(c.lines))
	}
	return count
}

func (r row) height() float64 { return float64(r.lineCount()) * r[0].style.leading() }

// heightOf returns the height of rows that each have a gap below.
func heightOf(gap float64, rows []row) (height float64) {
	for _, r := range rows {
		height += r.height() + gap
	}
	return height
}

// maxKeptTogether is the height up to which a block is not split between sheets.
const maxKeptTogether = 240

// flow sets rows one below the other, going on to new sheets as it needs them.
func (d *document) flow(gap float64, rows ...row) {
	d.need(min(heightOf(gap, rows), maxKeptTogether))
	for _, r := range rows {
		first := r[0].style
		for line := range r.lineCount() {
			d.need(first.leading())
			for _, c := range r {
				if line < len(c.lines) {
					d.print(c.x, d.y+first.size-c.style.size, c.lines[line], c.style)
				}
			}
			d.y += first.leading()
		}
		d.y += gap
	}
}

func (d *document) paragraph(text string, style textStyle) {
	d.flow(3, row{d.column(textLeft, textWidth, text, style)})
}
