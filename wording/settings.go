package wording

// The settings of a check, as advice names them. Each fits after "with", as in
// "describe the buy with %s".
var (
	Answers    = &Phrase{"written answers"}
	Brief      = &Phrase{"a brief"}
	Budget     = &Phrase{"a budget"}
	Governance = &Phrase{"your governance agent's address"}
	Products   = &Phrase{"product ids"}
	Timeout    = &Phrase{"the time allowed"}
)
