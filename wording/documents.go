package wording

// The settings of a document, as advice names them. Each fits after "with".
var (
	SeeMore = &Phrase{"the full report"}
	Format  = &Phrase{"a format"}
	Hygiene = &Phrase{"the hygiene checks"}
)

// Advice on where to write, which takes the name of a file.
var (
	SaveAsEvidence = &Phrase{"save the evidence as %s instead"}
	SaveAsExhibit  = &Phrase{"save an exhibit as %s instead"}
)

// SendToFile is the advice for output that a screen cannot show.
var SendToFile = &Phrase{"save it as a file"}
