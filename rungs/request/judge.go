package request

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/wording"
)

// judge holds what the checks of one request share.
type judge struct {
	*Decision
	request *Request
	seller  *live.Seller
	buyer   Buyer
	capped  bool // a new buy has a total, so its packages need no budgets
}

// Judge answers a request. Buys is a fresh read of the buy that it changes, if it changes
// one. The seller may be nil for a request that does not need it.
func Judge(r *Request, seller *live.Seller, buys observe.Buys, buyer Buyer) *Decision {
	j := &judge{request: r, seller: seller, buyer: buyer, Decision: &Decision{
		FormatVersion: formatVersion,
		RubricVersion: rungs.RubricVersion,
		Answer:        Send,
		Tool:          r.Tool,
		BuyID:         r.BuyID(),
	}}
	if seller != nil {
		j.Target = seller.Card.Target
		j.Name = seller.Card.Name
		j.ObservedAt = cmp.Or(buys.At, seller.Card.ObservedAt)
		j.EvidenceSHA256 = seller.Card.EvidenceSHA256
		j.buyer = buyer.over(seller.Plan())
	}
	switch {
	case !r.unreadable.IsZero():
		j.giveUp(NotUnderstood, "the request is not understood: %s", r.unreadable)
	case r.Buys():
		j.judgeNewBuy()
	case !r.changesABuy():
		judged := []string{adcp.UpdateMediaBuy, adcp.ControlMediaBuy, adcp.CreateMediaBuy, adcp.BuyProducts}
		j.giveUp(NotUnderstood, "%q is not one of the calls that can be judged, which are %s",
			r.Tool, wording.List(judged, len(judged)))
	case r.BuyID() == "":
		j.giveUp(NotUnderstood, "the request does not say which buy it changes (media_buy_id)")
	default:
		j.findBuy(buys)
	}
	if r.NeedsSeller() {
		j.checkSeller()
	}
	j.finish()
	return j.Decision
}

// checkSeller objects to a call that the seller does not take, or that goes to a seller outside the plan.
func (j *judge) checkSeller() {
	tool := j.seller.Tool(j.Tool)
	switch {
	case tool.Missing && j.seller.Card.Problem == nil:
		j.object(nil, NoSuchTool, "the seller has no tool %s", j.Tool)
	case tool.NoRevision && j.request.BuyID() != "":
		j.object(nil, NoRevision, "the seller's %s takes no revision, so it could undo someone else's change", j.Tool)
	}
	if j.buyer.SellerUnplanned {
		j.object(nil, NotInPlan, "your plan does not have this address; use the seller's address as the plan gives it")
	}
}

// giveUp answers a request that cannot be set against a buy, and shows its arguments as they are.
func (j *judge) giveUp(code Code, format string, values ...any) {
	j.object(nil, code, format, values...)
	for key, value := range members(j.request.arguments) {
		if !isEnvelope(key, value) {
			j.show(field{key: key, value: value}, nil)
		}
	}
}

func (j *judge) findBuy(buys observe.Buys) {
	j.RungNeeded = live.ChangeRung
	for _, observed := range buys.List {
		if observed.ID == j.BuyID {
			j.judgeChange(j.seller.Buy(observed, buys))
			return
		}
	}
	switch {
	case buys.Fault != nil:
		_, problem := j.seller.Diagnose(buys.Fault)
		j.giveUp(NotSeen, "the buy could not be read. %s %s", problem.Detail, wording.Clause(problem.Next))
	case buys.ID != "" && buys.ID != j.BuyID:
		j.giveUp(NotSeen, "the evidence holds only the buy %s", buys.ID)
	case !buys.Cut.IsZero():
		j.giveUp(NotSeen, "the buy %s did not come back, but the list may not be whole: %s", j.BuyID, buys.Cut)
	case buys.OtherAccounts > 0:
		j.giveUp(OtherAccount, "the buy %s is not in this account, and may be in another", j.BuyID)
	default:
		j.giveUp(NoSuchBuy, "the seller shows no live buy %s to %s", j.BuyID, j.seller.Card.SeenAs.Summary)
	}
}

// checkBuyer objects to a request that is made for someone other than the one whose terms were read.
func (j *judge) checkBuyer(owner string) {
	account, brand, operator := j.request.Buyer()
	known := cmp.Or(owner, j.seller.Caller.Account)
	if account != "" && known != "" && account != known {
		j.object(nil, OtherAccount, "the request is for the account %s, and the terms were read for %s", account, known)
	}
	caller := j.seller.Caller
	named := j.request.arguments.Get("account")
	accountsBrand := idIn(named.Get("brand.domain"))
	if accountsBrand != "" && caller.Account != "" && caller.Brand == "" {
		j.object(nil, OtherAccount, "the request names its account by the brand %s, and the terms were read for %s",
			accountsBrand, caller.Account)
	}
	for _, domain := range slices.Compact([]string{brand, accountsBrand}) {
		if domain != "" && caller.Brand != "" && !evidence.SameBrand(domain, caller.Brand) {
			j.object(nil, OtherAccount, "the request is for the brand %s, and the terms were read for %s",
				domain, caller.Brand)
		}
	}
	if operator != "" && caller.Operator != "" && !strings.EqualFold(operator, caller.Operator) {
		j.object(nil, OtherAccount, "the request is for the operator %s, and the terms were read for %s",
			operator, caller.Operator)
	}
}

// field is one argument, of the request or of one of its packages.
type field struct {
	key   string
	value gjson.Result
	of    string // the package, or the product of a new one
}

func (f field) String() string {
	name := wording.Clip(f.key, maxID)
	if f.of == "" {
		return name
	}
	return name + " of " + f.of
}

// show adds a field to what a person approves.
func (j *judge) show(f field, before *string) {
	change := Change{Field: wording.Clip(f.key, maxID), Package: f.of, Before: before, After: shown(f.key, f.value)}
	j.Changes = append(j.Changes, change)
}

// notUnderstood shows a field, and asks for a person because of it.
func (j *judge) notUnderstood(action *Action, f field) {
	j.show(f, nil)
	j.object(action, NotUnderstood, "the argument %s is not understood, and may change what is spent", f)
}
