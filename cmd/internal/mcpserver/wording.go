package mcpserver

import "rungcheck/wording"

// agent words messages for a buying agent, which knows a setting by the name of a
// tool's argument, and must ask the operator for anything else.
var agent = wording.Reader{
	// The settings of a check.
	wording.Answers:    "written answers in the operator's seller list",
	wording.Brief:      "the brief argument",
	wording.Budget:     "the budget argument",
	wording.Governance: "governance_url",
	wording.Products:   "product ids",
}
