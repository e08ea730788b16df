package pdf

const (
	signatureGap    = 24.0  // between two signatories
	signatureLine   = 26.0  // the room to write on one line
	signatureHeight = 190.0 // of a section to sign, which is not split between sheets
)

// signatures draws, side by side, the lines on which each party signs.
func (d *document) signatures(signatories []string) {
	count := float64(len(signatories))
	width := (textWidth - signatureGap*(count-1)) / count
	var names row
	x := textLeft
	for _, name := range signatories {
		names = append(names, d.column(x, width, name, strongStyle))
		x += width + signatureGap
	}
	d.y += 4
	d.flow(0, names)
	for _, label := range []string{"Signature", "Name and title", "Date"} {
		d.y += signatureLine
		for _, name := range names {
			d.print(name.x, d.y-noteStyle.leading(), label, noteStyle)
			d.fill(name.x, d.y, width, 0.5, mutedColour)
		}
	}
	d.y += 8
}
