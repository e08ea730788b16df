package adcp

// The modes in which a seller allows an action.
const (
	ModeSelfServe   = "self_serve"
	ModeConditional = "conditional_self_serve"
	ModeApproval    = "requires_approval"
	ModeManaged     = "seller_managed" // supersedes requires_approval from 3.2
)

// The actions that are told apart by how a request moves the budget, the dates or the packages.
const (
	IncreaseBudget    = "increase_budget"
	DecreaseBudget    = "decrease_budget"
	ReallocateBudget  = "reallocate_budget"
	ExtendFlight      = "extend_flight"
	ShortenFlight     = "shorten_flight"
	UpdateFlightDates = "update_flight_dates"
	AddPackages       = "add_packages"
	RemovePackages    = "remove_packages"
)

// ActionKind says what an action changes, and so which limits it can carry.
type ActionKind string

// The first four are the kinds of AdCP's constraints.
const (
	BudgetAction   ActionKind = "budget"
	FlightAction   ActionKind = "flight"
	PackageAction  ActionKind = "package_count"
	TimingAction   ActionKind = "effective_timing"
	DeliveryAction ActionKind = "delivery" // AdCP has no limits for these, so only a document can bound them
	OtherAction    ActionKind = "other"    // creatives, names and reports, which move no money
)

// Direction is the way in which an action moves the budget, the dates or the number of packages.
type Direction int

// The directions.
const (
	EitherWay Direction = iota
	Up
	Down
)

// Action is a change that can be made to a buy.
type Action struct {
	Name        string
	Kind        ActionKind
	Direction   Direction
	RaisesSpend bool
	Covers      []string // the finer actions that an older, coarse one stands for
	Meaning     string   // in plain words that follow "may"
}

var actions = []Action{
	{Name: "pause", Kind: TimingAction, Meaning: "pause"},
	{Name: "resume", Kind: TimingAction, Meaning: "resume"},
	{Name: "cancel", Kind: TimingAction, Meaning: "cancel"},

	{Name: "increase_budget", Kind: BudgetAction, Direction: Up, RaisesSpend: true, Meaning: "raise the budget"},
	{Name: "decrease_budget", Kind: BudgetAction, Direction: Down, Meaning: "lower the budget"},
	{Name: "reallocate_budget", Kind: BudgetAction, Meaning: "move budget between packages"},
	{Name: "update_budget_allocation", Kind: BudgetAction, Meaning: "change how the budget is allocated"},
	{Name: "update_spend_target", Kind: BudgetAction, RaisesSpend: true, Meaning: "change the spend target"},
	{
		Name: "update_budget", Kind: BudgetAction, RaisesSpend: true, Meaning: "change the budget",
		Covers: []string{"increase_budget", "decrease_budget", "reallocate_budget", "update_budget_allocation"},
	},

	{Name: "extend_flight", Kind: FlightAction, Direction: Up, Meaning: "extend the flight"},
	{Name: "shorten_flight", Kind: FlightAction, Direction: Down, Meaning: "shorten the flight"},
	{Name: "update_flight_dates", Kind: FlightAction, Meaning: "move the flight"},
	{
		Name: "update_dates", Kind: FlightAction, Meaning: "change the dates",
		Covers: []string{"extend_flight", "shorten_flight", "update_flight_dates"},
	},

	{Name: "add_packages", Kind: PackageAction, Direction: Up, RaisesSpend: true, Meaning: "add packages"},
	{Name: "remove_packages", Kind: PackageAction, Direction: Down, Meaning: "remove packages"},

	{Name: "update_targeting", Kind: DeliveryAction, Meaning: "change targeting"},
	{Name: "update_pacing", Kind: DeliveryAction, Meaning: "change pacing"},
	{Name: "update_bidding", Kind: DeliveryAction, Meaning: "change bids"},
	{Name: "update_frequency_caps", Kind: DeliveryAction, Meaning: "change frequency caps"},
	{Name: "update_media_buy_frequency_cap", Kind: DeliveryAction, Meaning: "change the whole buy's frequency cap"},
	{Name: "update_keywords", Kind: DeliveryAction, Meaning: "change keywords"},
	{Name: "update_optimization_goals", Kind: DeliveryAction, Meaning: "change optimisation goals"},
	{Name: "update_impression_goal", Kind: DeliveryAction, Meaning: "change the impression goal"},
	{
		Name: "update_packages", Kind: DeliveryAction, Meaning: "change packages",
		Covers: []string{
			"update_targeting", "update_pacing", "update_bidding", "update_frequency_caps",
			"reallocate_budget", "remove_packages",
		},
	},

	{Name: "replace_creative", Kind: OtherAction, Meaning: "replace a creative"},
	{Name: "update_creative_assignments", Kind: OtherAction, Meaning: "reassign creatives"},
	{Name: "remove_creative", Kind: OtherAction, Meaning: "remove a creative"},
	{
		Name: "sync_creatives", Kind: OtherAction, Meaning: "change creatives",
		Covers: []string{"replace_creative", "update_creative_assignments", "remove_creative"},
	},
	{Name: "update_name", Kind: OtherAction, Meaning: "rename the buy"},
	{Name: "update_catalog_assignments", Kind: OtherAction, Meaning: "reassign product feeds"},
	{Name: "update_reporting_webhook", Kind: OtherAction, Meaning: "change where reports are sent"},
	{Name: "update_creative_start_policy", Kind: OtherAction, Meaning: "change which creatives the start waits for"},
	{Name: "report_media_buy_issue", Kind: OtherAction, Meaning: "report a problem"},
}

// FindAction returns the action with this name, if any release has it.
func FindAction(name string) (Action, bool) {
	for i := range actions {
		if actions[i].Name == name {
			return actions[i], true
		}
	}
	return Action{}, false
}

// ActionNames lists the actions of every release.
func ActionNames() []string {
	names := make([]string, len(actions))
	for i := range actions {
		names[i] = actions[i].Name
	}
	return names
}
