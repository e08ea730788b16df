package evidence

import "rungcheck/wording"

// Ref is a place in the evidence, as a scorecard stores it.
type Ref struct {
	Exchange int    `json:"exchange"` // the HAR entry, from 1
	Pointer  string `json:"pointer"`
	Excerpt  string `json:"excerpt,omitzero"`
}

const maxExcerpt = 320

// Ref returns the place in its stored form, or nil if it is in no recorded exchange.
func (p Place) Ref() *Ref {
	if p.In == nil || p.In.Number == 0 {
		return nil
	}
	return &Ref{Exchange: p.In.Number, Pointer: p.Pointer, Excerpt: wording.Clip(p.Shows, maxExcerpt)}
}
