package observe

import (
	"rungcheck/probe/internal/lenient"
)

// Limits on what is read from a record, all well above real use.
const (
	MaxProducts  = 25_000 // products in one catalogue
	MaxTools     = 2_000  // tools in one listing
	MaxPages     = 1_000  // pages of one catalogue
	MaxToolPages = 100    // pages of one tool listing
	maxIdlePages = 5      // pages in a row that add nothing
)

// Keys lists the members of a JSON object, to show what stands where a field is missing.
func Keys(object string) string { return lenient.Keys(object) }
