package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

// creating returns the full seller with a change to create_media_buy's schema.
func creating(change func(schema, properties object)) trial {
	return full(func(s *seller) { change(s.Tool("create_media_buy").Schema, s.Tool("create_media_buy").Properties()) })
}

func pausedIs(schema any) trial {
	return creating(func(_, properties object) { properties["paused"] = schema })
}

// pausedMovedTo takes paused out of the top level, and sets a member of the schema.
func pausedMovedTo(key string, value any) trial {
	return creating(func(schema, properties object) {
		delete(properties, "paused")
		schema[key] = value
	})
}

func (tr trial) alsoListing(tool *fixtures.Tool) trial {
	tr.seller.Tools = append(tr.seller.Tools, tool)
	return tr
}

func (tr trial) hidden() trial {
	tr.seller.HideSchemas = true
	return tr
}

func TestBookingOnHold(t *testing.T) {
	declared := object{"properties": object{"paused": object{"type": "boolean"}}}
	nested := creating(func(_, properties object) {
		delete(properties, "paused")
		properties["packages"] = object{"type": "array", "items": declared}
	})
	disclaimedByRef := creating(func(schema, properties object) {
		properties["paused"] = object{"$ref": "#/$defs/hold"}
		schema["$defs"] = object{"hold": object{"description": "This is IGNORED."}}
	})
	fromSpec := creating(func(schema,
		_ object) {
		schema["$id"] = "https://adcontextprotocol.org/schemas/3.1.0/x.json"
	})
	checkRule(t, pausedGate, []ruleCase{
		{"declared", without(), "met/declared", "already binding"},
		{"missing", without("paused"), "unmet/absent", "revision guards that window"},
		{"missing, and so is revision", without("paused", "revision"), "unmet/absent", "nothing guards that window"},
		{"hidden", without().hidden(), "unknown/hidden_schema", "the seller hides the arguments of create_media_buy"},
		{
			"disclaimed", pausedIs(object{"description": "Start paused. Not yet implemented here. See docs."}),
			"unknown/disclaimed", `"Not yet implemented here"`,
		},
		{"disclaimed behind a ref", disclaimedByRef, "unknown/disclaimed", ""},
		{"nested in packages", nested, "unmet/absent", ""},
		{"named only in prose", pausedMovedTo("description", "Supports paused."), "unmet", ""},
		{"forbidden by a false schema", pausedIs(false), "unmet", ""},
		{"only null", pausedIs(object{"type": "null"}), "unmet", ""},
		{"in allOf", pausedMovedTo("allOf", []object{declared}), "met", ""},
		{
			"behind a remote ref", pausedMovedTo("allOf", []object{{"$ref": "https://schemas.example/buy.json"}}),
			"unknown/hidden_schema", "",
		},
		{"the specification's own schema", fromSpec, "met/spec_schema", ""},
		{
			"the best tool decides", without("paused").alsoListing(fixtures.NewTool("accept_proposal", false,
				digestArgument)),
			"met", "accept_proposal accepts proposal_terms_digest",
		},
		{"no committing tool", without("create_media_buy"), "unmet/absent", "None of create_media_buy"},
	})
}

func TestTheLinkToThePlan(t *testing.T) {
	byContext := func() trial {
		return without("plan_id").alsoListing(fixtures.NewTool("buy_products", false, "governance_context"))
	}
	checkRule(t, planGate, []ruleCase{
		{"declared", without(), "met", "create_media_buy accepts plan_id"},
		{"missing", without("plan_id"), "unmet/absent", ""},
		{"by governance_context", byContext(), "met", "accepts governance_context, which does the job of plan_id"},
		{"hidden, and governance-aware", without().hidden(), "met/implied", ""},
		{"hidden, and nothing declared", without("governance_aware").hidden(), "unknown/hidden_schema", ""},
		{"hidden, and enforced on buying", enforcing("create_media_buy").hidden(), "met/implied", ""},
		{"hidden, and enforced on creatives", enforcing("build_creative").hidden(), "unknown/hidden_schema", ""},
	})
	for _, field := range byContext().score(t).Fields {
		if field.Name == "plan_id" && field.Seen != "met, by governance_context" {
			t.Errorf("the field is %q", field.Seen)
		}
	}
}

func TestProtectionFromOverwriting(t *testing.T) {
	checkRule(t, revisionGate, []ruleCase{
		{"declared", without(), "met", ""},
		{"missing", without("revision"), "unmet/absent", ""},
		{"hidden", without().hidden(), "unknown/hidden_schema", ""},
		{
			"on the newer tool", without("revision").alsoListing(fixtures.NewTool("control_media_buy", false,
				"revision")), "met", "",
		},
	})
}
