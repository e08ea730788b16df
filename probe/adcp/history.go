package adcp

// The release lines whose rules are known.
const (
	Line25 Line = 205
	Line30 Line = 300
	Line31 Line = 301
	Line32 Line = 302
	Line33 Line = 303
)

// edition is a release line, and how its requests differ from those of the line before.
type edition struct {
	line    Line
	changes []change
}

// change is what a line did to one task's arguments. Each list is names with spaces
// between them. The two version fields, which every task takes, are left out.
type change struct {
	task     string
	removed  string
	required string // new, or newly required
	optional string
	// late arguments came after the line's first prerelease, so a seller on that line
	// may have them or not. They are expected from the next line on.
	late string
	// experimental arguments are never expected.
	experimental string
}

const (
	budgetControls = "daily_budget_cap budget_cap_timezone budget_allocation pacing bidding"
	envelope32     = "governance_context push_notification_config reporting_webhook context ext"
	lineage        = "predecessor_media_buy_id lineage_reason"
)

// history is the one list of releases, oldest first. To add a release, give it a
// constant above and an entry here, from its media-buy/*-request.json schemas.
// Everything that asks for the newest release gets the last.
var history = []edition{
	{Line25, []change{
		{task: GetProducts, optional: "brief brand_manifest filters context ext"},
		{
			task:     CreateMediaBuy,
			required: "buyer_ref packages brand_manifest start_time end_time",
			optional: "po_number reporting_webhook context ext",
		},
		{
			task:     UpdateMediaBuy,
			optional: "media_buy_id buyer_ref paused start_time end_time packages push_notification_config context ext",
		},
	}},
	{Line30, []change{
		{
			task:     GetProducts,
			removed:  "brand_manifest",
			required: "buying_mode",
			optional: "refine brand catalog account preferred_delivery_types property_list fields time_budget " +
				"pagination required_policies",
		},
		{
			task:     CreateMediaBuy,
			removed:  "buyer_ref brand_manifest",
			required: "idempotency_key account brand",
			optional: "plan_id proposal_id total_budget packages advertiser_industry invoice_recipient " +
				"io_acceptance agency_estimate_number push_notification_config artifact_webhook",
		},
		{
			task:     UpdateMediaBuy,
			removed:  "buyer_ref",
			required: "idempotency_key account media_buy_id",
			optional: "revision canceled cancellation_reason invoice_recipient new_packages reporting_webhook",
		},
	}},
	{Line31, []change{
		{task: GetProducts, optional: "push_notification_config if_wholesale_feed_version if_pricing_version"},
		{task: CreateMediaBuy, optional: "paused"},
	}},
	{Line32, []change{
		{
			task:     GetProducts,
			optional: "idempotency_key targeting_overlay required_overlay_support",
			late:     "acceptance_context media_buy_frequency_cap required_media_buy_support",
		},
		{
			task:     CreateMediaBuy,
			optional: "governance_context opportunity name " + budgetControls,
			late:     "frequency_cap",
		},
		{
			task:     UpdateMediaBuy,
			optional: "governance_context name total_budget " + budgetControls,
			late:     "frequency_cap",
		},
		{
			task:     BuyProducts,
			required: "idempotency_key account feed_version purchases start_time end_time",
			optional: "brand advertiser_industry pricing_version total_budget paused purchase_order_ref " +
				"agency_estimate_number invoice_recipient opportunity " + budgetControls + " " + envelope32,
			late: "name frequency_cap",
		},
		{
			task:     AcceptProposal,
			required: "idempotency_key account proposal_id proposal_terms_digest",
			optional: "total_budget daily_budget_cap budget_cap_timezone io_acceptance purchase_order_ref " +
				"opportunity " + envelope32,
			late: "name",
		},
		{
			task:     ControlMediaBuy,
			required: "idempotency_key account media_buy_id revision",
			optional: "name paused canceled cancellation_reason total_budget packages " +
				budgetControls + " " + envelope32,
			late: "frequency_cap",
		},
	}},
	{Line33, []change{
		{task: BuyProducts, experimental: lineage},
		{task: AcceptProposal, experimental: lineage},
	}},
}
