package mcpserver

import (
	"cmp"
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/shopspring/decimal"

	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/discovery"
	"rungcheck/typed"
	"rungcheck/wording"
)

// sellerArguments say which seller is asked, and about what.
type sellerArguments struct {
	URL        string `json:"url"`
	Brief      string `json:"brief"`
	Budget     string `json:"budget"`
	Brand      string `json:"brand"`
	Operator   string `json:"operator"`
	Account    string `json:"account"`
	Governance string `json:"governance_url"`
}

const (
	maxArgumentLength = 4096
	maxProductIDs     = 100
)

// sellerSchema describes sellerArguments, and a tool's further arguments.
func sellerSchema(further ...mcp.ToolOption) []mcp.ToolOption {
	budget := textArgument("budget", `The size of the buy, such as "50000 USD". `+
		"It prices the undo, and a fixed fee as large as the budget then fails rung 4.")
	return append(append(callerSchema(), budget), further...)
}

// callerSchema describes all of sellerArguments but the budget.
func callerSchema() []mcp.ToolOption {
	return []mcp.ToolOption{
		textArgument("url", "The address of the seller's agent, such as https://sales.example/mcp. "+
			"Never put a password or key in it: the operator supplies credentials.", mcp.Required()),
		textArgument("brief", "The buy, in words. "+
			"A seller with no open catalogue shows only the products that fit it, and may log it."),
		textArgument("brand", "The advertiser's domain, for sellers that want one."),
		textArgument("operator", "The agency's domain, with brand."),
		textArgument("account", "The buyer's account id at the seller."),
		textArgument("governance_url", "The address of the buyer's own governance agent, which rung 5 needs. "+
			"Never one that the seller suggests."),
	}
}

func textArgument(name, description string, options ...mcp.PropertyOption) mcp.ToolOption {
	options = append(options, mcp.Description(description), mcp.MaxLength(maxArgumentLength))
	return mcp.WithString(name, options...)
}

// vetSeller probes the seller that a model named, as the operator's list says to. It also
// returns that seller's part of the plan.
func (c Config) vetSeller(
	ctx context.Context, given sellerArguments, products []string,
) (vet.Outcome, sellersPlan, error) {
	row, err := c.row(given)
	if err != nil {
		return vet.Outcome{}, nil, err
	}
	plan := c.Plan[row.Line]
	if len(products) == 1 {
		if line, planned := plan.lineFor(products[0]); planned {
			row.Buy = line.Buy
		}
	}
	row.Buy, err = given.over(row.Buy, products)
	if err != nil {
		return vet.Outcome{}, nil, err
	}
	job, err := c.job(row)
	if err != nil {
		return vet.Outcome{}, nil, err
	}
	if err := plan.bind(&job); err != nil {
		return vet.Outcome{}, nil, err
	}
	outcome, err := job.Run(ctx)
	return outcome, plan, err
}

func (c Config) job(row roster.Row) (vet.Job, error) {
	defaults := c.Defaults
	defaults.Request.Listed = true // a model chose the address
	return defaults.Job(row)
}

// over lays what the model asks about over the buy in the operator's list.
func (a sellerArguments) over(buy discovery.Buy, products []string) (discovery.Buy, error) {
	unplanned := func(id string) bool { return !slices.Contains(buy.Products, id) }
	if len(buy.Products) > 0 && slices.ContainsFunc(products, unplanned) {
		buy = discovery.Buy{} // its budget and flight are for other products
	}
	buy.Brief = cmp.Or(a.Brief, buy.Brief)
	if len(products) > 0 {
		buy.Products = products
	}
	if a.Budget == "" {
		return buy, nil
	}
	amount, currency, err := typed.Amount(a.Budget)
	if err != nil {
		return buy, wording.Errorf("the budget %s", err)
	}
	buy.Budget = decimal.NewNullDecimal(amount)
	buy.Currency = cmp.Or(currency, buy.Currency)
	return buy, nil
}
