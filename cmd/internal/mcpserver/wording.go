package mcpserver

import (
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/wording"
)

// What only the operator can change. Config.Operator words these.
var (
	AllowPrivate = &wording.Phrase{Plain: "private addresses allowed"}
	SellerList   = &wording.Phrase{Plain: "the server's seller list"}
)

// agent words messages for a buying agent, which knows a setting by the name of a
// tool's argument, and must ask the operator for anything else.
var agent = wording.Reader{
	// The settings of a check.
	wording.Answers:    "written answers in the operator's seller list",
	wording.Brief:      "the brief argument",
	wording.Budget:     "the budget argument",
	wording.Governance: "governance_url",
	wording.Products:   "product ids",

	// Advice that a finding may give.
	rungs.AdviseAccount:   "say whom you buy for, with brand and operator, or account",
	live.AccountSetting:   "the account argument",
	request.GiveThreshold: "the plan in the answers file of the operator's seller list",
	request.GiveBudget:    "a budget in the operator's seller list",
	rungs.AdviseToken:     "ask the operator to put a token for it in the server's seller list",
}
