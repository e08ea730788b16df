package vet

import "rungcheck/cmd/internal/scored"

// Result is the old name of scored.Result.
type Result = scored.Result

// Evidence is the old name of scored.From.
var Evidence = scored.From
