package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/shopspring/decimal"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/observe"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

type actionArguments struct {
	sellerArguments
	Request json.RawMessage `json:"request"` // as it came, with its digits and any repeated key
}

func actionTool() mcp.Tool {
	info := toolInfo{
		name:  "check_action",
		title: "May I send this request?",
		description: "Call this before every write to a seller, with the exact call that you are about to make. " +
			"It holds the call to the buy's own terms and to the buyer's plan, and answers send, ask or refuse. " +
			`It never sends the call. Send it, unchanged, only after "send". After "ask" or an error, ask a person.`,
		reachesSellers: true,
	}
	call := mcp.WithObject("request", mcp.Required(),
		mcp.Description("The call: update_media_buy, control_media_buy, create_media_buy or buy_products. "+
			"For any other tool the answer is ask."),
		mcp.Properties(map[string]any{
			"name":      map[string]any{"type": "string", "description": "The seller's tool."},
			"arguments": map[string]any{"type": "object", "description": "Its arguments, as they will be sent."},
		}),
	)
	return newTool[actionResult](info, append(callerSchema(), call)...)
}

func (s *server) checkAction(ctx context.Context, arguments actionArguments) (actionResult, error) {
	call, err := request.Parse(string(arguments.Request))
	if err != nil {
		return actionResult{}, wording.Errorf("request: %s", err)
	}
	job, plan, err := s.actionJob(arguments.sellerArguments, call)
	if err != nil {
		return actionResult{}, err
	}
	var seller *live.Seller
	var buys observe.Buys
	if call.NeedsSeller() {
		seller, buys, err = s.sessions.read(ctx, job, plan.promises())
		if err != nil {
			return actionResult{}, err
		}
	}
	buyer := plan.buyer()
	// Another spelling of a seller's address must not shed its plan, answers and exhibit.
	buyer.SellerUnplanned = len(s.Plan) > 0 && len(plan) == 0
	decision := request.Judge(call, seller, buys, buyer)
	job.HideCredentials(decision)
	result := resultOf(decision)
	if seller != nil {
		result.Next = s.Operator.Word(nextStep(seller.Card))
	}
	return result, nil
}

// actionJob finds the seller in the operator's list. Where that has it more than once,
// the call's own account or brand chooses.
func (s *server) actionJob(given sellerArguments, call *request.Request) (vet.Job, sellersPlan, error) {
	row, err := s.row(given)
	if err != nil {
		account, brand, _ := call.Buyer()
		given.Account = cmp.Or(given.Account, account)
		given.Brand = cmp.Or(given.Brand, brand)
		row, err = s.row(given)
	}
	if err != nil {
		return vet.Job{}, nil, err
	}
	row.Buy.Brief = cmp.Or(given.Brief, row.Buy.Brief)
	job, err := s.job(row)
	if err != nil {
		return job, nil, err
	}
	job.Request.ProductsNamed = len(job.Options.Products) > 0
	job.Request = vet.AskingAbout(call, job.Request)
	plan := s.Plan[row.Line]
	return job, plan, plan.bind(&job)
}

// What a result holds of a large request. Its answer rests on all of it.
const (
	maxReasonsShown = 20
	maxChangesShown = 100
)

func resultOf(decision *request.Decision) actionResult {
	result := actionResult{
		Answer:     decision.Answer,
		Meaning:    meaningOf(decision.Answer),
		Reasons:    []request.Code{},
		Rung:       rungOrNull(decision.Rung),
		RungNeeded: rungOrNull(decision.RungNeeded),
		Currency:   unitOf(string(decision.Currency)),
		Actions:    []actionTaken{},
		Notes:      []string{},
		Untrusted:  actionText{Name: safeText(decision.Name), Reasons: []string{}, Changes: []valueChanged{}},
	}
	for _, reason := range first(decision.Reasons, maxReasonsShown) {
		result.Reasons = append(result.Reasons, reason.Code)
		result.Untrusted.Reasons = append(result.Untrusted.Reasons, safeMessage(reason.Text))
	}
	for _, action := range decision.Actions {
		result.Actions = append(result.Actions, takenOf(action))
	}
	for _, note := range decision.Notes {
		result.Notes = append(result.Notes, agent.Word(note))
	}
	for _, change := range first(decision.Changes, maxChangesShown) {
		shown := valueChanged{
			Field:   safeText(change.Field),
			Package: safeText(change.Package),
			After:   safeText(change.After),
		}
		if change.Before != nil {
			shown.Before = new(safeText(*change.Before))
		}
		result.Untrusted.Changes = append(result.Untrusted.Changes, shown)
	}
	result.ChangesLeftOut = len(decision.Changes) - len(result.Untrusted.Changes)
	return result
}

func meaningOf(answer request.Answer) string {
	switch answer {
	case request.Send:
		return "You may send this exact request, once. Check again if you change it."
	case request.Refuse:
		return "Do not send this request: the seller would refuse it."
	}
	return "Do not send this request until a person has approved it. Show them the reasons, and each before and after."
}

func takenOf(action *request.Action) actionTaken {
	taken := actionTaken{
		Action:   action.Name,
		Answer:   action.Answer,
		Amount:   numberOrNull(action.Size.Amount),
		Percent:  numberOrNull(action.Size.Percent),
		Seconds:  action.Size.Period.Seconds(),
		Packages: action.Size.Packages,
		Limits:   []limitTested{},
	}
	if action.Mode.Known() {
		taken.Mode = action.Mode
	}
	for _, limit := range action.Limits {
		taken.Limits = append(taken.Limits, limitTested{
			Name:    limit.Name,
			Origin:  limit.Origin,
			Allowed: limit.Allowed.InexactFloat64(),
			Asked:   numberOrNull(limit.Asked),
			Unit:    unitOf(limit.Unit),
			Within:  limit.Within,
		})
	}
	if action.DecidedBy != nil {
		taken.DecidedBy = action.DecidedBy.Name
	}
	if price := action.Price; price != nil {
		taken.Price = &cancellationPrice{
			Now:      numberOrNull(price.CancelNow),
			Cheapest: numberOrNull(price.Cost),
			Known:    price.CostKnown,
		}
	}
	return taken
}

func numberOrNull(number *decimal.Decimal) *float64 {
	if number == nil {
		return nil
	}
	return new(number.InexactFloat64())
}

// unitOf keeps a seller's words out of a trusted field: a currency is a code, or is left out.
func unitOf(unit string) string {
	switch unit {
	case request.UnitPercent, request.UnitSeconds, request.UnitPackages, request.UnitTime:
		return unit
	}
	if terms.Currency(unit).IsCode() {
		return unit
	}
	return ""
}
