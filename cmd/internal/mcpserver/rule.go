package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/rungs"
)

type ruleArguments struct {
	ID string `json:"id"`
}

func ruleTool() mcp.Tool {
	ids := make([]string, len(rungs.Rules()))
	for i, rule := range rungs.Rules() {
		ids[i] = rule.ID
	}
	info := toolInfo{
		name:  "explain_rule",
		title: "Explain a rule",
		description: "Explains one of the rules behind a score: " +
			"when it is met, why it matters, and what to ask the seller for.",
	}
	id := mcp.WithString("id", mcp.Required(), mcp.Description("The rule, as a result names it."), mcp.Enum(ids...))
	return newTool[ruleResult](info, id)
}

func explain(_ context.Context, arguments ruleArguments) (ruleResult, error) {
	rule := rungs.FindRule(arguments.ID) // the schema allows no other id
	result := ruleResult{
		ID:         rule.ID,
		Title:      rule.Title,
		Kind:       rule.Kind,
		Rungs:      []int{},
		PerProduct: rule.PerProduct(),
		MetWhen:    rule.MetWhen,
		Why:        rule.Why,
		Ask:        agent.Word(rule.Ask),
		Source:     rule.Citation,
		Since:      rule.Since.String(),
	}
	for _, rung := range rule.Rungs {
		result.Rungs = append(result.Rungs, int(rung))
	}
	return result, nil
}
