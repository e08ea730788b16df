package command

import "rungcheck/wording"

// terminal words messages for someone at the command line, who knows a setting by
// its flag. No package below this one names a flag or a command.
var terminal = wording.Reader{
	// The settings of a check.
	wording.Answers:    "--answers",
	wording.Brief:      "--brief",
	wording.Budget:     "--budget",
	wording.Governance: "--governance",
	wording.Products:   "--product",
	wording.Timeout:    "--timeout",

	// The settings of a document.
	wording.SeeMore:        "--verbose",
	wording.Format:         "--format",
	wording.Hygiene:        "--hygiene",
	wording.SaveAsEvidence: "use --evidence %s",
	wording.SaveAsExhibit:  "use --exhibit %s",
	wording.SendToFile:     "send it to a file, with -o FILE or > FILE",
}
