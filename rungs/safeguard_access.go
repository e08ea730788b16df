package rungs

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isRead(tool string) bool {
	return hasPrefix(tool, "get_", "list_", "validate_", "search_", "preview_") || tool == "check_governance"
}

// isWrite knows AdCP's writes by their verbs. A tool that is neither is not judged.
func isWrite(tool string) bool {
	return hasPrefix(tool, "create_", "update_", "delete_", "sync_", "buy_", "accept_", "control_", "activate_", "acquire_", "decline_",
		"refine_", "request_", "report_", "log_", "provide_", "set_", "cancel_", "approve_", "revoke_")
}

var readOnlyHintSafeguard = Rule{
	ID: "read_only_hint", Title: "Reads marked as reads", Kind: Safeguard, Since: adcp.Line25,
	MetWhen:  "Reads carry readOnlyHint: true and no write does.",
	Why:      "It lets an agent's host allow reads and hold writes. It is only a hint: rungcheck never uses it to decide what is safe to call.",
	Ask:      "Mark every read with readOnlyHint: true, and no write.",
	Citation: "MCP specification, Tools: ToolAnnotations",
	seller:   judgeHints,
	aamp:     judgeHints,
}

func judgeHints(f *facts) Finding {
	const subject = "A mark that tells reads from writes (readOnlyHint)"
	if f.Protocol == observe.A2A {
		return finding(Unknown, ReasonHiddenSchema, f.Tools.Place, "%s could not be seen, as A2A has none", subject)
	}
	var marked, mislabelled []string
	var place evidence.Place
	reads, defaults := 0, 0
	for _, tool := range f.Tools.Tools {
		readOnly := tool.ReadOnly != nil && *tool.ReadOnly
		switch {
		case readOnly && isWrite(tool.Name):
			mislabelled, place = append(mislabelled, tool.Name), tool.Place
		case readOnly && isRead(tool.Name):
			if marked, reads = append(marked, tool.Name), reads+1; place.In == nil {
				place = tool.Place
			}
		case isRead(tool.Name):
			if reads++; tool.Destructive {
				defaults++
			}
		}
	}
	switch {
	case len(mislabelled) > 0:
		result := finding(Unmet, ReasonInvalid, place, "A write is marked read-only: %s", list(mislabelled, 4))
		result.Tools = mislabelled
		return result.warning(WarningWriteMarkedRead, "A WRITE IS MARKED READ-ONLY: "+list(mislabelled, 4)+". A host that trusts the mark would let it run unasked")
	case len(marked) > 0:
		return met(place, "%d of %s and no writes are marked read-only", len(marked), Count(reads, "read"))
	case !f.Tools.Complete:
		return f.unseen(subject, f.Tools.Fault)
	case defaults > 0:
		return finding(Unmet, ReasonAbsent, f.Tools.Place, "Reads are marked like writes, which looks like a library's default")
	}
	return finding(Unmet, ReasonAbsent, f.Tools.Place, "None of the %s is marked as a read (readOnlyHint)", Count(len(f.Tools.Tools), "tool"))
}

// WarningWriteMarkedRead is the loudest warning on a card, and comes first.
const WarningWriteMarkedRead = "write_marked_read_only"

var readOnlyScopeSafeguard = Rule{
	ID: "read_only_scope", Title: "Read-only credential", Kind: Safeguard, Since: adcp.Line31,
	MetWhen:  "With credentials, list_accounts shows authorization.read_only or allowed_tasks on its accounts.",
	Why:      "It holds an agent to rung 1 on the seller's side, whatever the agent tries.",
	Ask:      "Issue a read-only credential, and show its scope in list_accounts (authorization).",
	Citation: "AdCP core/account-authorization.json",
	seller: func(f *facts) Finding {
		const subject = "The credential's scope (authorization)"
		switch {
		case f.Identity.Anonymous():
			return finding(Unknown, ReasonCredentials, evidence.Place{}, "%s can be seen only with credentials", subject)
		case !f.Accounts.Read && !f.Tools.Has(adcp.ListAccounts):
			return f.unlisted(adcp.Line31, subject)
		case len(f.Accounts.List) == 0:
			return f.unseen(subject, f.Accounts.Fault)
		}
		for _, account := range f.Accounts.List {
			writes := slices.DeleteFunc(slices.Clone(account.AllowedTasks), isRead)
			switch {
			case account.ReadOnly:
			case len(account.AllowedTasks) == 0:
				return f.absent(account.Place, adcp.Line31, subject)
			case len(writes) > 0:
				return met(account.Place, "The credential's scope is shown, and it allows %s", list(writes, 4)).noting("It is not read-only.")
			}
		}
		return met(f.Accounts.List[0].Place, "The credential is read-only on %s", Count(len(f.Accounts.List), "account"))
	},
}
