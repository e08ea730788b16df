package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/rungs"
	"rungcheck/wording"
)

type checkArguments struct {
	sellerArguments
	Product string `json:"product_id"`
	// Rung is a whole number by the schema, which also lets 4.0 through.
	Rung float64 `json:"rung"`
}

func checkTool() mcp.Tool {
	info := toolInfo{
		name:  "check_product",
		title: "Does a product clear a rung?",
		description: "Says whether one product of a seller clears a rung of autonomy: yes, no or inconclusive. " +
			"It buys nothing, and helps to choose what to buy. " +
			`Even "yes" is no permission to send a request: before every write, call check_action.`,
		reachesSellers: true,
	}
	product := textArgument("product_id", "The seller's id for the product.", mcp.Required(), mcp.MinLength(1))
	rung := mcp.WithInteger("rung", mcp.Required(), mcp.Min(1), mcp.Max(int(rungs.Top)),
		mcp.Description("The rung that the action needs: 1 to read, 2 to propose a buy, "+
			"3 to change a live buy within limits, 4 to commit spend, 5 to reallocate unattended."))
	return newTool[checkResult](info, sellerSchema(product, rung)...)
}

func (c Config) check(ctx context.Context, arguments checkArguments) (checkResult, error) {
	outcome, plan, err := c.vetSeller(ctx, arguments.sellerArguments, []string{arguments.Product})
	if err != nil {
		return checkResult{}, err
	}
	card := outcome.Card
	rung := rungs.Rung(arguments.Rung)
	cleared, why := card.Clears(rung)
	answer, meaning := answerFor(cleared, rung)
	if rung > 1 && cleared != rungs.Failed {
		objects, err := objection(outcome, plan, arguments.Product)
		if err != nil {
			return checkResult{}, err
		}
		if len(plan) == 0 && c.listsOriginOf(arguments.URL) {
			objects = wording.Say("your plan has this seller under another address; use that one")
		}
		if !objects.IsZero() {
			cleared = rungs.Failed
			why = objects
			answer = "no"
			meaning = "Do not act at this rung: the buyer's plan, or a broken promise, stands against it. Ask a person."
		}
	}
	result := checkResult{
		Answer:    answer,
		Meaning:   meaning,
		Clears:    cleared == rungs.Passed,
		Rung:      int(rung),
		Basis:     "verified",
		Standing:  c.standingOf(outcome),
		Untrusted: checkText{Reason: safeMessage(why), SellerText: textOf(outcome)},
	}
	if card.Documents != nil {
		result.Basis = "documented"
	}
	if len(card.Products) > 0 {
		result.Untrusted.addTerms(card)
	}
	return result, nil
}

func answerFor(cleared rungs.Result, rung rungs.Rung) (answer, meaning string) {
	switch cleared {
	case rungs.Passed:
		return "yes", "By the seller's declarations, the product is fit for an agent to " + rung.May() + ". " +
			"That is no permission to send a request: before every write, call check_action."
	case rungs.Failed:
		return "no", "Do not act at this rung: the seller does not offer what it needs. Ask a person."
	default:
		return "inconclusive", "Do not act at this rung: it could not be established. Ask a person."
	}
}

// addTerms describes the product. If its id came back twice, the lower terms stand.
func (t *checkText) addTerms(card *rungs.Scorecard) {
	t.ProductName = safeText(card.Products[0].Name)
	lowest := card.Groups[0]
	relied := lowest.Relied()
	for _, action := range first(relied.Actions, maxActionsShown) {
		t.Actions = append(t.Actions, safeText(action.String()))
	}
	if relied.Policy != nil {
		t.Cancelling = safeText(relied.Policy.String())
	}
	if lowest.Undo != nil {
		undo := *lowest.Undo
		undo.Currency = safeText(undo.Currency)
		undo.Note = safeText(undo.Note)
		t.Undo = &undo
		t.UndoBasis = safeMessage(card.Assumptions())
	}
}
