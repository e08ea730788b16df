package adcp

import (
	"slices"
	"strings"
)

// The tools that commit spend, and those that change a live buy.
var (
	CommittingTools = []string{"create_media_buy", "buy_products", "accept_proposal"}
	ChangingTools   = []string{"update_media_buy", "control_media_buy"}
)

// requestFields lists each request's arguments, line by line, without the two
// version fields. A star marks a required one. A line with no entry of its own
// is the same as the one before.
var requestFields = map[string]map[Line]string{
	GetProducts: {
		Line25: "brief brand_manifest filters context ext",
		Line30: productArguments,
		Line31: productArguments + " push_notification_config if_wholesale_feed_version if_pricing_version",
		Line32: productArguments + " push_notification_config if_wholesale_feed_version if_pricing_version idempotency_key targeting_overlay required_overlay_support",
	},
	"create_media_buy": {
		Line25: "*buyer_ref *packages *brand_manifest po_number *start_time *end_time reporting_webhook context ext",
		Line30: createArguments,
		Line31: createArguments + " paused",
		Line32: createArguments + " paused governance_context opportunity name " + budgetArguments,
	},
	"update_media_buy": {
		Line25: "media_buy_id buyer_ref paused start_time end_time packages push_notification_config context ext",
		Line30: updateArguments,
		Line32: updateArguments + " governance_context name total_budget " + budgetArguments,
	},
	"buy_products": {
		Line32: "*idempotency_key *account brand advertiser_industry *feed_version pricing_version *purchases total_budget *start_time *end_time paused " +
			"purchase_order_ref agency_estimate_number invoice_recipient opportunity " + budgetArguments + " " + compactArguments,
	},
	"accept_proposal": {
		Line32: "*idempotency_key *account *proposal_id *proposal_terms_digest total_budget daily_budget_cap budget_cap_timezone io_acceptance " +
			"purchase_order_ref opportunity " + compactArguments,
	},
	"control_media_buy": {
		Line32: "*idempotency_key *account *media_buy_id *revision name paused canceled cancellation_reason total_budget packages " +
			budgetArguments + " " + compactArguments,
	},
}

const (
	productArguments = "*buying_mode brief refine brand catalog account preferred_delivery_types filters property_list fields time_budget " +
		"pagination context required_policies ext"
	createArguments = "*idempotency_key plan_id *account proposal_id total_budget packages *brand advertiser_industry invoice_recipient " +
		"io_acceptance po_number agency_estimate_number *start_time *end_time push_notification_config reporting_webhook artifact_webhook context ext"
	updateArguments = "*idempotency_key *account *media_buy_id revision paused canceled cancellation_reason start_time end_time packages " +
		"invoice_recipient new_packages reporting_webhook push_notification_config context ext"
	budgetArguments  = "daily_budget_cap budget_cap_timezone budget_allocation pacing bidding"
	compactArguments = "governance_context push_notification_config reporting_webhook context ext"
)

// SpecArguments returns a tool's arguments in a release line, and which of them
// are required. Both are empty when that line has no such tool.
func SpecArguments(tool string, line Line) (all, required []string) {
	list := ""
	for _, known := range KnownLines {
		if fields, ok := requestFields[tool][known]; ok && known <= line {
			list = fields
		}
	}
	all = strings.Fields(list)
	for i, field := range all {
		if argument, isRequired := strings.CutPrefix(field, "*"); isRequired {
			all[i], required = argument, append(required, argument)
		}
	}
	return all, required
}

// IsWrapper reports whether a lone object argument of this name could hold all
// the others: it can unless AdCP gives the name a meaning of its own.
func IsWrapper(key string) bool {
	for tool := range requestFields {
		if all, _ := SpecArguments(tool, Line32); slices.Contains(all, key) {
			return false
		}
	}
	return !slices.Contains([]string{"brand_manifest", "criteria", "finalize", "refinements", "accounts"}, key)
}
