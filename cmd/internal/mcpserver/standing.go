package mcpserver

import (
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// A result stays small, whatever the size of the catalogue.
const (
	maxProductsShown = 20
	maxActionsShown  = 20
	maxAgentsShown   = 20
	maxWarningsShown = 8
	maxTextBytes     = 500
)

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// safeText makes untrusted text short, and safe to show.
func safeText(text string) string { return wording.Clip(report.Clean(text), maxTextBytes) }

// safeMessage words a message that may quote the seller.
func safeMessage(message wording.Message) string { return safeText(agent.Word(message)) }

func (c Config) standingOf(outcome vet.Outcome) Standing {
	card := outcome.Card
	next := nextStep(card)
	if outcome.Publisher != nil {
		next = wording.Say("This host is a publisher, and no agent itself. " +
			"Its sales agents are in publisher_agents, by its own word; ask again about one of them.")
	}
	return Standing{
		Status:     card.Status,
		Ceiling:    rungOrNull(card.Ceiling),
		Possible:   rungOrNull(card.Possible),
		Documented: rungOrNull(card.Documented),
		Anonymous:  card.SeenAs.Anonymous,
		Next:       c.Operator.Word(next),
	}
}

func rungOrNull(rung rungs.Rung) *int {
	if rung == 0 {
		return nil
	}
	return new(int(rung))
}

// nextStep is advice that a model can follow. The scorecard's own may quote the seller,
// so it cannot stand among the fields that a model trusts.
func nextStep(card *rungs.Scorecard) wording.Message {
	const onlyTheSeller = "Only the seller can put this right, so do not try again. Tell a person."
	if card.Problem == nil {
		return wording.Message{}
	}
	switch card.Problem.Reason {
	case evidence.FaultGuard:
		return wording.Say("Private addresses are refused. "+
			"Only the operator can allow them, by starting this server with %s.", AllowPrivate)
	case evidence.FaultAccount:
		if card.Status == rungs.Blocked {
			return wording.Say(onlyTheSeller)
		}
		return wording.Say("Say whom you buy for, with brand and operator, or account. " +
			"If that is not enough, a person must ask the seller for the account's id.")
	case evidence.FaultCredentials, evidence.FaultOAuth, evidence.FaultTokenAddress, evidence.FaultCertificate:
		return wording.Say("Ask the operator to give this seller working credentials in %s. "+
			"Credentials cannot be passed as arguments.", SellerList)
	case evidence.FaultSeveral:
		return wording.Say("Several sellers share this address. Ask the operator to give this one's tenant in %s.",
			SellerList)
	case evidence.FaultCaller, evidence.FaultHost, evidence.FaultOwnAddress, evidence.FaultRenamed,
		evidence.FaultBotFilter:
		return wording.Say(onlyTheSeller)
	case evidence.FaultEmpty, evidence.FaultPending, evidence.FaultLimit, rungs.NoSuchProduct:
		return wording.Say("Check any product ids, and describe the buy in brief.")
	default:
		return wording.Say("Check the address, or try again later. If it lasts, tell a person.")
	}
}

// gatesOf returns the gates as they are judged: with the written answers, if there are any.
func gatesOf(card *rungs.Scorecard) []rungs.Finding {
	if card.Documents != nil {
		return card.Documents.Checks
	}
	var gates []rungs.Finding
	for _, finding := range card.Checks {
		if finding.Rule().Kind == rungs.Gate {
			gates = append(gates, finding)
		}
	}
	return gates
}

func textOf(outcome vet.Outcome) SellerText {
	card := outcome.Card
	text := SellerText{
		Name:     safeText(card.Name),
		Verdict:  safeText(card.Verdict),
		Findings: failingGates(card),
		Warnings: []string{},
	}
	if card.Documents != nil {
		text.Verdict += " " + safeText(card.Documents.Verdict)
	}
	for _, warning := range first(card.Warnings, maxWarningsShown) {
		text.Warnings = append(text.Warnings, safeMessage(warning.Text))
	}
	if outcome.Publisher != nil {
		for _, job := range first(outcome.Publisher.Agents, maxAgentsShown) {
			text.Agents = append(text.Agents, safeText(redact.URL(job.Request.URL)))
		}
	}
	return text
}

// failingGates returns none for a seller of which nothing could be read.
func failingGates(card *rungs.Scorecard) []finding {
	failing := []finding{}
	for _, gate := range gatesOf(card) {
		if card.Possible != 0 && !gate.Outcome.Passes() {
			shown := finding{ID: gate.ID, Detail: safeMessage(gate.Detail), Ask: safeMessage(gate.Ask)}
			failing = append(failing, shown)
		}
	}
	return failing
}
