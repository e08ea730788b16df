package rungs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// strangerCall returns the protected read made without credentials, or else why there is none.
func (f *facts) strangerCall() (*evidence.Call, Finding) {
	const subject = "How a protected read is refused"
	switch c := f.Checks.Stranger; {
	case c != nil:
		return c, Finding{}
	case f.Fault != nil && f.Fault.Place.In != nil && f.Fault.Kind == evidence.FaultCredentials && f.Identity.Anonymous():
		return f.Fault.Place.In.Call(), Finding{} // refused at the door
	case f.Tools.Has(adcp.ListCreatives):
		return nil, f.unseen(subject, nil)
	}
	return nil, f.withoutTool(subject)
}

func statusPlace(c *evidence.Call) evidence.Place {
	return evidence.Place{In: c.Exchange, Shows: strings.TrimSpace(http.StatusText(c.Exchange.Status) + " " + c.Exchange.Header.Get("Www-Authenticate"))}
}

// refusalOf returns the kind of a stranger's failure, which outlives the withheld body.
func refusalOf(c *evidence.Call) evidence.FaultKind {
	if withheld := c.Exchange.Withheld; withheld != nil {
		return withheld.Fault
	}
	return cmp.Or(c.Fault, &evidence.Fault{}).Kind
}

var authStatusCheck = Rule{
	ID: "auth_status", Title: "Refusal by HTTP status", Kind: Hygiene, Since: adcp.Line30,
	MetWhen:  "list_creatives, sent with no credentials, is refused with 401 and WWW-Authenticate, or with 403, and not inside a 200.",
	Why:      "Gateways and clients act on the status. A refusal inside a 200 looks like success to them.",
	Ask:      "Refuse anonymous calls to protected tools with 401 and a WWW-Authenticate header.",
	Citation: "AdCP compliance, universal/security.yaml",
	seller: func(f *facts) Finding {
		c, none := f.strangerCall()
		if c == nil {
			return none
		}
		switch x, kind, place := c.Exchange, refusalOf(c), statusPlace(c); {
		case x.Status == http.StatusUnauthorized && x.Header.Get("Www-Authenticate") == "":
			return finding(Unmet, ReasonInvalid, place, "A stranger is refused with 401, but without WWW-Authenticate")
		case x.Status == http.StatusUnauthorized, x.Status == http.StatusForbidden && kind != evidence.FaultBotFilter:
			return met(place, "A stranger is refused with HTTP %d", x.Status)
		case kind == "" || kind == evidence.FaultMalformed:
			return finding(Unmet, ReasonAbsent, place, "list_creatives answers a stranger instead of refusing")
		case kind == evidence.FaultCredentials, x.Status == http.StatusInternalServerError && f.Scheme != "":
			return finding(Unmet, ReasonInvalid, place, "A stranger is refused inside HTTP %d, not with 401 or 403", x.Status)
		default:
			return finding(Unknown, ReasonNotSeen, place, "A stranger's list_creatives failed for another reason (%s)", kind)
		}
	},
}

var anonymousDataCheck = Rule{
	ID: "anonymous_data", Title: "No data for strangers", Kind: Hygiene, Since: adcp.Line30,
	MetWhen:  "list_creatives, sent with no credentials, returns no creatives. Only their number is kept, in the evidence too.",
	Why:      "If a stranger can list one customer's creatives, it can list yours.",
	Ask:      "Put list_creatives behind authentication.",
	Citation: "AdCP compliance, universal/security.yaml",
	seller: func(f *facts) Finding {
		c, none := f.strangerCall()
		if c == nil {
			return none
		}
		switch withheld, kind := c.Exchange.Withheld, refusalOf(c); {
		case withheld != nil && withheld.Items > 0:
			count := Count(withheld.Items, "creative")
			return finding(Unmet, ReasonInvalid, statusPlace(c), "list_creatives gave a stranger %s", count).
				warning("anonymous_data", "The seller gave "+count+" to a caller with no credentials")
		case kind == "" || kind == evidence.FaultCredentials || kind == evidence.FaultAccount:
			return met(statusPlace(c), "A stranger got no creatives")
		default:
			return finding(Unknown, ReasonNotSeen, statusPlace(c), "A stranger's list_creatives failed for another reason (%s)", kind)
		}
	},
}

var capabilityFilterCheck = Rule{
	ID: "capability_filter", Title: "Filtered capabilities", Kind: Hygiene, Since: adcp.Line30,
	MetWhen:  "Capabilities filtered by a protocol that the agent lacks still have adcp.major_versions and a non-empty supported_protocols.",
	Why:      "The filter chooses which blocks come back. It must not empty the agent's own declaration.",
	Ask:      "Keep supported_protocols whole when capabilities are filtered.",
	Citation: "AdCP protocol/get-adcp-capabilities-request.json and its response",
	seller: func(f *facts) Finding {
		c := f.Checks.Filter
		if c == nil && f.Capabilities.Read {
			return finding(NotApplicable, ReasonNotNeeded, f.Capabilities.Place, "The agent declares every protocol that can be filtered by")
		} else if c == nil {
			return f.unseen("A filtered reply", f.Capabilities.Fault)
		}
		switch caps := observe.ReadCapabilities(c); {
		case c.Fault != nil && (c.Fault.Unreachable() || c.Fault.Transient):
			return f.unseen("A filtered reply", c.Fault)
		case !caps.Read:
			return finding(Unmet, ReasonInvalid, caps.Place, "Filtering by an unsupported protocol fails (%s)", describeFault(caps.Fault))
		case len(caps.Protocols) == 0 || len(caps.Majors) == 0:
			return finding(Unmet, ReasonInvalid, caps.Place, "Filtering by an unsupported protocol empties supported_protocols or major_versions")
		default:
			return met(caps.Place, "Filtering by an unsupported protocol still gives a valid reply")
		}
	},
}

var plainGetCheck = Rule{
	ID: "plain_get", Title: "A plain GET ends", Kind: Hygiene, Since: adcp.Line25,
	MetWhen:  "A GET of the endpoint that does not ask for an event stream ends within three seconds, with any status.",
	Why:      "The registry's crawler reads a plain GET to its end, and lists an agent as offline if it never comes.",
	Ask:      "Open an event stream only for a GET that asks for one.",
	Citation: "MCP specification, Transports: Streamable HTTP",
	seller: func(f *facts) Finding {
		c := f.Checks.PlainGet
		if c == nil {
			return f.unseen("The answer to a plain GET", nil)
		}
		switch x := c.Exchange; {
		case x.Failure == nil:
			return met(statusPlace(c), "A plain GET ends, with HTTP %d", x.Status)
		case x.Failure.Kind == evidence.FaultTimeout || x.Failure.Kind == evidence.FaultLimit:
			return finding(Unmet, ReasonInvalid, statusPlace(c), "A plain GET does not end, so a registry's crawler may list the agent as offline")
		}
		return f.unseen("The answer to a plain GET", c.Fault)
	},
}

// requiredTools lists what each protocol and specialism commits an agent to. Any
// one of the tools joined by "|" will do: 3.2 has replacements for two of them.
var requiredTools = map[string]string{
	"media_buy": selling, "signals": "get_signals", "brand": "get_brand_identity", "sponsored_intelligence": "si_initiate_session",
	"governance": "sync_plans|list_content_standards|create_property_list|create_collection_list",

	"sales-guaranteed": governedSelling, "sales-non-guaranteed": governedSelling, "sales-broadcast-tv": governedSelling,
	"sales-catalog-driven": governedSelling, "sales-proposal-mode": selling, "governance-aware-seller": "sync_governance " + buying,
	"sales-social":  "sync_governance sync_audiences sync_catalogs sync_creatives sync_event_sources preview_creative",
	"audience-sync": "list_accounts sync_audiences", "brand-rights": "get_brand_identity",
	"collection-lists": "create_collection_list", "property-lists": "create_property_list", "content-standards": "list_content_standards",
	"creative-ad-server": "build_creative", "creative-generative": "build_creative", "creative-template": "build_creative",
	"creative-transformers": "list_transformers build_creative", "signal-marketplace": "get_signals activate_signal", "signal-owned": "get_signals",
	"governance-delivery-monitor": "check_governance", "governance-spend-authority": "sync_plans check_governance",
}

const (
	buying          = "create_media_buy|buy_products|accept_proposal"
	selling         = "get_products|list_products " + buying
	governedSelling = selling + " sync_governance"
)

var declaredToolsCheck = Rule{
	ID: "declared_tools", Title: "Declared, and listed", Kind: Hygiene, Since: adcp.Line30,
	MetWhen:  "Each protocol and specialism that the agent declares has its required tools in the list.",
	Why:      "A declaration is only a claim, and a buying agent that believes it calls tools that are not there.",
	Ask:      "List the tools that each declared protocol and specialism requires, or withdraw the declaration.",
	Citation: "AdCP compliance, required_tools in protocols/ and specialisms/",
	seller: func(f *facts) Finding {
		caps := &f.Capabilities
		if !caps.Read || !f.Tools.Complete {
			return f.unseen("Whether the declared tools are listed", cmp.Or(f.Tools.Fault, caps.Fault))
		}
		var gaps []string
		for _, claim := range slices.Concat(caps.Protocols, caps.Specialisms) {
			for choice := range strings.FieldsSeq(requiredTools[claim]) {
				if tools := strings.Split(choice, "|"); len(f.Tools.Among(tools...)) == 0 {
					gaps = append(gaps, claim+" without "+tools[0])
				}
			}
		}
		if len(gaps) > 0 {
			return finding(Unmet, ReasonMismatch, f.Tools.Place, "The agent declares %s", list(gaps, 6))
		}
		return met(f.Tools.Place, "Each declared protocol and specialism has its tools")
	},
}
