package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// This file holds the safeguards that keep an agent to reading.

var readOnlyHintSafeguard = &Rule{
	ID:      "read_only_hint",
	Title:   "Mark that tells reads from writes",
	Kind:    Safeguard,
	Since:   adcp.Line25,
	MetWhen: "Reads carry readOnlyHint: true and no write does.",
	Why: "It lets an agent's host allow reads and hold writes. " +
		"It is only a hint: rungcheck never uses it to decide what is safe to call.",
	Citation: "MCP specification, Tools: ToolAnnotations",
	Ask:      sentence("mark every read with readOnlyHint: true, and no write"),
	Example:  `"annotations": {"readOnlyHint": true}`,
	wireName: "readOnlyHint",
	field:    &fieldInfo{row: 1, meaning: "tells reads from writes"},
	seller:   judgeHints,
	aamp:     judgeHints,
}

func judgeHints(c sellerCheck) Finding {
	if c.overA2A() {
		return notSeenAs(reasonHiddenSchema, "A2A has none").of(c.subject, c.Tools.Place)
	}
	var markedReads, markedWrites []string
	reads := 0
	markedAsWrites := false
	for _, tool := range c.Tools.Tools {
		readOnly := tool.ReadOnly != nil && *tool.ReadOnly
		if adcp.Reads(tool.Name) {
			reads++
			markedAsWrites = markedAsWrites || tool.Destructive
		}
		if readOnly && adcp.Reads(tool.Name) {
			markedReads = append(markedReads, tool.Name)
		}
		if readOnly && adcp.Mutates(tool.Name) {
			markedWrites = append(markedWrites, tool.Name)
		}
	}
	switch {
	case len(markedWrites) > 0:
		marked := say("a write is marked read-only: %s", wording.List(markedWrites, 4))
		finding := unmet(ReasonInvalid, c.Tools.Find(markedWrites[0]).Place, "%s", marked)
		finding.Tools = markedWrites
		return finding.danger(warningWriteMarkedRead, "%s. A host that trusts the mark would let it run unasked",
			marked)
	case len(markedReads) > 0:
		place := c.Tools.Find(markedReads[0]).Place
		return met(place, "%d of %s and no writes are marked read-only", len(markedReads), wording.Count(reads, "read"))
	case !c.Tools.Complete:
		return c.unseen(c.Tools.Fault)
	case markedAsWrites:
		return unmet(ReasonAbsent, c.Tools.Place, "reads are marked like writes, which looks like a library's default")
	}
	tools := wording.Count(len(c.Tools.Tools), "tool")
	return unmet(ReasonAbsent, c.Tools.Place, "none of the %s is marked as a read (readOnlyHint)", tools)
}

var readOnlyScopeSafeguard = &Rule{
	ID:       "read_only_scope",
	Title:    "Read-only credential",
	Kind:     Safeguard,
	Since:    adcp.Line31,
	MetWhen:  "With credentials, list_accounts shows authorization.read_only or allowed_tasks on its accounts.",
	Why:      "It holds your agent to rung 1 on the seller's side, whatever the agent tries.",
	Citation: "AdCP core/account-authorization.json",
	Ask:      sentence("issue a read-only credential, and show its scope in list_accounts (authorization)"),
	seller:   judgeCredentialScope,
}

func judgeCredentialScope(c sellerCheck) Finding {
	c = c.about("the credential's scope (authorization)")
	accounts := c.Accounts
	switch {
	case c.SeenAs.Anonymous():
		return unknown(reasonCredentials, evidence.Place{}, "%s could not be seen without credentials", c.subject)
	case !accounts.Read && !c.Tools.Has(adcp.ListAccounts):
		return c.unlisted()
	case len(accounts.List) == 0:
		return c.unseen(accounts.Fault)
	}
	for _, account := range accounts.List {
		writes := slices.DeleteFunc(slices.Clone(account.AllowedTasks), adcp.Reads)
		switch {
		case account.ReadOnly:
		case len(account.AllowedTasks) == 0:
			return c.absent(account.Place)
		case len(writes) > 0:
			return met(account.Place, "the credential's scope is shown, and it allows %s", wording.List(writes, 4)).
				noting("it is not read-only")
		}
	}
	if !accounts.Complete {
		return notSeenAs(reasonNotSeen, "not every account could be read").of(c.subject, accounts.Place)
	}
	return met(accounts.List[0].Place, "the credential is read-only on %s",
		wording.Count(len(accounts.List), "account"))
}
