package saved

import "rungcheck/wording"

// Advice that each reader follows in its own way.
var (
	SaveSomething   = &wording.Phrase{Plain: "save one when you check a seller"}
	TakeAsOneSeller = &wording.Phrase{Plain: "compare them as one seller"}
	AsOneSeller     = &wording.Phrase{Plain: "comparing as one seller"}
	UseHistory      = &wording.Phrase{Plain: "ask for the history of"}
	// MakeSweep takes the folder for the new sweep.
	MakeSweep = &wording.Phrase{Plain: "sweep some sellers into %s"}
)
