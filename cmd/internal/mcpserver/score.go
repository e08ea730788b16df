package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

type scoreArguments struct {
	sellerArguments
	Products []string `json:"product_ids"`
}

func scoreTool() mcp.Tool {
	info := toolInfo{
		name:  "score_seller",
		title: "Score a seller",
		description: "Reads a seller's agent, without buying anything, and gives the highest rung of autonomy " +
			"(1 to 5) that can be verified, and what caps it. " +
			"This is an overview. Before any write, call check_action.",
		reachesSellers: true,
	}
	products := mcp.WithArray("product_ids",
		mcp.Description("Score only these products."),
		mcp.WithStringItems(mcp.MinLength(1), mcp.MaxLength(maxArgumentLength)),
		mcp.MaxItems(maxProductIDs),
	)
	return newTool[scoreResult](info, sellerSchema(products)...)
}

func (c Config) score(ctx context.Context, arguments scoreArguments) (scoreResult, error) {
	outcome, _, err := c.vetSeller(ctx, arguments.sellerArguments, arguments.Products)
	if err != nil {
		return scoreResult{}, err
	}
	card := outcome.Card
	result := scoreResult{
		Standing:  c.standingOf(outcome),
		Scope:     card.Scope,
		Partial:   card.Partial,
		CappedBy:  append([]string{}, card.CappedBy...),
		Untrusted: scoreText{SellerText: textOf(outcome), Products: []product{}},
	}
	for _, finding := range gatesOf(card) {
		result.Gates = append(result.Gates, gate{ID: finding.ID, Outcome: finding.Outcome})
	}
	for _, p := range card.Products {
		result.ProductsAtRung[p.Ceiling-1]++
	}
	for _, p := range first(card.Products, maxProductsShown) {
		shown := product{ID: safeText(p.ID), Name: safeText(p.Name), Ceiling: int(p.Ceiling)}
		result.Untrusted.Products = append(result.Untrusted.Products, shown)
	}
	for _, id := range first(card.MissingProducts, maxProductIDs) {
		result.Untrusted.Missing = append(result.Untrusted.Missing, safeText(id))
	}
	return result, nil
}
