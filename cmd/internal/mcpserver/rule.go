package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/rungs"
)

type ruleArguments struct {
	ID string `json:"id"`
}

type ruleResult struct {
	ID         string     `json:"id"`
	Title      string     `json:"title"`
	Kind       rungs.Kind `json:"kind" jsonschema:"enum=gate,enum=safeguard,enum=hygiene" jsonschema_description:"Only a gate moves the rung."`
	Rungs      []int      `json:"rungs" jsonschema_description:"The rungs that a gate stands before."`
	PerProduct bool       `json:"per_product"`
	MetWhen    string     `json:"met_when"`
	Why        string     `json:"why"`
	Ask        string     `json:"ask" jsonschema_description:"What to ask the seller for."`
	Source     string     `json:"source"`
	Since      string     `json:"since" jsonschema_description:"The first AdCP release that has it."`
}

func ruleTool() mcp.Tool {
	ids := make([]string, len(rungs.Rules))
	for i, rule := range rungs.Rules {
		ids[i] = rule.ID
	}
	return newTool[ruleResult]("explain_rule", "Explain a rule",
		"Explains one of the rules behind a score: when it is met, why it matters, and what to ask the seller for.",
		false, mcp.WithString("id", mcp.Required(), mcp.Description("The rule, as a result names it."), mcp.Enum(ids...)))
}

func explain(_ context.Context, arguments ruleArguments) (ruleResult, error) {
	rule := rungs.FindRule(arguments.ID) // the schema allows no other id
	result := ruleResult{
		ID: rule.ID, Title: rule.Title, Kind: rule.Kind, Rungs: []int{}, PerProduct: rule.PerProduct(),
		MetWhen: inToolTerms(rule.MetWhen), Why: rule.Why, Ask: inToolTerms(rule.Ask), Source: rule.Citation, Since: rule.Since.String(),
	}
	for _, rung := range rule.Rungs {
		result.Rungs = append(result.Rungs, int(rung))
	}
	return result, nil
}
