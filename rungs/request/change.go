package request

import (
	"slices"
	"strconv"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
)

// change takes a request to change a buy apart, into the actions that AdCP's enumMetadata
// gives for its fields.
type change struct {
	*judge
	buy      *live.Buy
	packages map[string]*live.Package
	steps    map[*Action]*step

	total   *field // a new total for the whole buy
	budgets []packageField
	dates   []packageField
	added   []purchase
	removed []*live.Package
	inner   []innerAction
	unsized *Action // a change of budget whose size, and so direction, is not known
}

// step is what is known of one action, to set against its limits.
type step struct {
	wholeBuy bool
	packages []*live.Package
	percent  *decimal.Decimal // unrounded
	result   *decimal.Decimal // the buy's total afterwards
	moves    []dateMove
	count    int // of the packages afterwards
}

// packageField is a field of one of the buy's packages, or with none of the buy itself.
type packageField struct {
	field
	pkg *live.Package
}

func (j *judge) judgeChange(buy *live.Buy) {
	j.Rung = buy.Rung()
	j.Currency = buy.Currency
	j.Breaches = buy.Breaches
	c := &change{judge: j, buy: buy, packages: map[string]*live.Package{}, steps: map[*Action]*step{}}
	for i := range buy.Packages {
		c.packages[buy.Packages[i].ID] = &buy.Packages[i]
	}
	if live.IsOver(string(buy.Status)) {
		j.object(nil, NotOffered, "the buy is %s, and can no longer be changed", buy.Status)
	} else if !buy.Hold.IsZero() {
		j.object(nil, Held, "%s", buy.Hold)
	}
	j.checkBuyer(buy.Account)
	c.checkRevision()

	for key, value := range members(j.request.arguments) {
		c.readField(field{key: key, value: value})
	}
	c.measureDates()
	c.measurePackages()
	c.measureMoney()
	if len(j.Actions) == 0 && j.Answer == Send {
		j.object(nil, NotUnderstood, "the request changes nothing")
	}
	for _, action := range j.Actions {
		c.checkRight(action)
	}
	c.checkInner()
}

func (c *change) checkRevision() {
	given := c.request.arguments.Get("revision")
	revision, ok := readAmount(given)
	switch {
	case !given.Exists():
		c.object(nil, NoRevision,
			"the request does not carry the buy's revision, so it could undo someone else's change")
	case !ok || !revision.IsInteger():
		c.notUnderstood(nil, field{key: "revision", value: given})
	case c.buy.Revision == nil:
		c.object(nil, NoRevision, "the seller does not show the buy's revision")
	case !revision.Equal(*c.buy.Revision):
		c.object(nil, StaleRevision,
			"the request is for revision %s, and the buy is at revision %s; read the buy again",
			revision, c.buy.Revision)
	}
}

// take notes that the request takes an action, on one package or with none on the whole buy.
func (c *change) take(name string, pkg *live.Package) *Action {
	action := c.action(name)
	if c.steps[action] == nil {
		c.steps[action] = &step{}
	}
	if pkg == nil {
		c.steps[action].wholeBuy = true
	} else {
		c.steps[action].packages = append(c.steps[action].packages, pkg)
	}
	return action
}

// isControl reports whether the call is control_media_buy, which takes no dates, creatives or new packages.
func (c *change) isControl() bool { return c.Tool == adcp.ControlMediaBuy }

func (c *change) readField(f field) {
	switch {
	case f.key == "media_buy_id", f.key == "revision", isEnvelope(f.key, f.value):
	case f.key == "paused":
		name := terms.Pause
		if f.value.Type == gjson.False {
			name = terms.Resume
		}
		c.set(c.take(name, nil), f, f.value.IsBool(), new(strconv.FormatBool(c.buy.Status == terms.Paused)))
	case f.key == "canceled":
		c.set(c.take(terms.Cancel, nil), f, f.value.Type == gjson.True, new("false"))
	case f.key == "cancellation_reason":
		c.set(c.take(terms.Cancel, nil), f, f.value.Type == gjson.String, nil)
	case f.key == "total_budget":
		c.total = &f
	case f.key == "packages" && f.value.IsArray():
		c.readPackages(f)
	case f.key == "new_packages" && f.value.IsArray() && !c.isControl():
		c.added = c.readPurchases(f)
	default:
		c.readSharedField(packageField{field: f}, buyActions)
	}
}

// set shows a field of an action, or asks for a person if its value is not of the right form.
func (c *change) set(action *Action, f field, wellFormed bool, before *string) {
	if wellFormed {
		c.show(f, before)
	} else {
		c.notUnderstood(action, f)
	}
}

// plainAction is an action that one field takes, whatever the buy's present values.
type plainAction struct {
	key, name string
	// form reports whether a value is understood. It is nil where no value is, since the
	// field changes what is spent by an amount that cannot be worked out.
	form       func(gjson.Result) bool
	updateOnly bool // control_media_buy does not take the field
}

func isText(value gjson.Result) bool { return value.Type == gjson.String }

func isPacing(value gjson.Result) bool {
	return slices.Contains([]string{"even", "asap", "front_loaded"}, value.Str)
}

// isFilledList is false of an empty list, which removes what is there: another action.
func isFilledList(value gjson.Result) bool { return value.IsArray() && value.Get("0").Exists() }

var buyActions = []plainAction{
	{key: "name", name: "update_name", form: isText},
	{key: "pacing", name: "update_pacing", form: isPacing},
	{key: "bidding", name: "update_bidding", form: gjson.Result.IsObject},
	{key: "frequency_cap", name: "update_media_buy_frequency_cap", form: gjson.Result.IsObject},
	{key: "reporting_webhook", name: "update_reporting_webhook", form: gjson.Result.IsObject},
	{key: "budget_allocation", name: "update_budget_allocation"},
}

var packageActions = []plainAction{
	{key: "pacing", name: "update_pacing", form: isPacing},
	{key: "bidding", name: "update_bidding", form: gjson.Result.IsObject},
	{key: "targeting_overlay", name: "update_targeting", form: gjson.Result.IsObject},
	{key: "keyword_targets_add", name: "update_targeting", form: isFilledList},
	{key: "keyword_targets_remove", name: "update_targeting", form: isFilledList},
	{key: "negative_keywords_add", name: "update_targeting", form: isFilledList},
	{key: "negative_keywords_remove", name: "update_targeting", form: isFilledList},
	{key: "creatives", name: "replace_creative", form: isFilledList, updateOnly: true},
	{key: "creative_assignments", name: "update_creative_assignments", form: isFilledList, updateOnly: true},
	{key: "min_spend_target", name: "update_budget_allocation"},
}

// readSharedField reads a date, or a field from a table, of the buy or of a package.
func (c *change) readSharedField(f packageField, table []plainAction) {
	if (f.key == "start_time" || f.key == "end_time") && !c.isControl() {
		c.dates = append(c.dates, f)
		return
	}
	i := slices.IndexFunc(table, func(a plainAction) bool { return a.key == f.key })
	if i < 0 || table[i].updateOnly && c.isControl() {
		c.notUnderstood(nil, f.field)
		return
	}
	plain := table[i]
	action := c.take(c.nameOf(plain, f.value), f.pkg)
	understood := plain.form != nil && plain.form(f.value) && !namesMoney(f.value)
	if plain.name == "update_targeting" {
		understood = understood && !setsBid(f.value)
		c.findInTargeting(action, f)
	}
	c.set(action, f.field, understood, nil)
}

// nameOf returns the finer action that a field takes, where it has one.
func (c *change) nameOf(plain plainAction, value gjson.Result) string {
	if plain.key == "targeting_overlay" && hasOnly(value, "frequency_cap") && value.Get("frequency_cap").Exists() {
		return frequencyCaps
	}
	_, listsKeywords := c.buy.Right("update_keywords")
	if plain.name == "update_targeting" && value.IsArray() && listsKeywords && c.isControl() {
		return "update_keywords"
	}
	return plain.name
}

func (c *change) readPackages(list field) {
	seen := map[string]bool{}
	for _, item := range list.value.Array() {
		id := idIn(item.Get("package_id"))
		if id == "" {
			c.notUnderstood(nil, field{key: list.key, value: item})
			continue
		}
		if seen[id] {
			c.object(nil, NotUnderstood, "the package %s is named twice", id)
		}
		seen[id] = true
		pkg := c.findPackage(id)
		for key, value := range members(item) {
			c.readPackageField(packageField{field: field{key: key, value: value, of: id}, pkg: pkg})
		}
	}
}

// findPackage returns one of the buy's packages, or for an id that it lacks an empty one.
func (c *change) findPackage(id string) *live.Package {
	pkg := c.packages[id]
	switch {
	case len(c.packages) == 0:
		c.object(nil, NotSeen, "the seller does not show the buy's packages")
	case pkg == nil:
		c.object(nil, NoSuchPackage, "the buy has no package %s", id)
	case pkg.Canceled:
		c.object(nil, NotUnderstood, "the package %s is already cancelled", id)
	}
	if pkg == nil {
		return &live.Package{ID: id, Currency: c.buy.Currency}
	}
	return pkg
}

func (c *change) readPackageField(f packageField) {
	switch {
	case f.key == "package_id", isPackageEnvelope(f.field):
	case f.key == "budget":
		c.budgets = append(c.budgets, f)
	case f.key == "canceled":
		c.removed = append(c.removed, f.pkg)
		c.set(c.take(adcp.RemovePackages, f.pkg), f.field, f.value.Type == gjson.True, new("false"))
	default:
		c.readSharedField(f, packageActions)
	}
}

func isPackageEnvelope(f field) bool {
	return (f.key == "context" || f.key == "ext") && isEnvelope(f.key, f.value)
}
