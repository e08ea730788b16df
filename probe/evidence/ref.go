package evidence

import "rungcheck/wording"

// Ref is a place in the evidence, as a scorecard stores it.
type Ref struct {
	Exchange int     `json:"exchange"` // the HAR entry, from 1
	Pointer  string  `json:"pointer"`
	Excerpt  Excerpt `json:"excerpt,omitzero"`
}

// Excerpt is what stands at a place. It is cut short only when it is shown or stored,
// so that until then it needs no memory beside the reply's.
type Excerpt string

const maxExcerpt = 320

func (e Excerpt) String() string { return wording.Clip(string(e), maxExcerpt) }

// MarshalText stores the excerpt cut short.
func (e Excerpt) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// AppendText is MarshalText without the copy.
func (e Excerpt) AppendText(to []byte) ([]byte, error) { return append(to, e.String()...), nil }

// Ref returns the place in its stored form, or nil if it is in no recorded exchange.
func (p Place) Ref() *Ref {
	if p.In == nil || p.In.Number == 0 {
		return nil
	}
	return &Ref{Exchange: p.In.Number, Pointer: p.Pointer, Excerpt: Excerpt(p.Shows)}
}
