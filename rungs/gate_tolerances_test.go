package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestLimitsInNumbers(t *testing.T) {
	raise := func(kind, bound string, value any) trial {
		return theAction(limited(conditional("increase_budget"), kind, bound, value))
	}
	const open = "unknown/needs_document"
	checkRule(t, tolerancesGate, []ruleCase{
		{"nothing conditional", without(), "not_applicable", ""},
		{"no list", without("allowed_actions"), "not_applicable", ""},
		{"no numbers", theAction(conditional("increase_budget")), open, "how far your agent may raise the budget"},
		{"only ext", theAction(with(conditional("increase_budget"), "ext", object{})), open, ""},
		{"several modes", theAction(fixtures.Action("decrease_budget", "self_serve", "requires_approval")), open, ""},
		{"a percentage", raise("budget", "max_delta_percent", 10), "met", "raise the budget (up to 10%)"},
		{"an amount", raise("budget", "max_delta_amount", dollars(500)), "met", "up to 500 USD"},
		{"a ceiling on a rise", raise("budget", "max_result_amount", dollars(500)), "met", ""},
		{
			"a floor on a rise", raise("budget", "min_result_amount", dollars(500)), open,
			"in the direction that it moves",
		},
		{"another kind", raise("package_count", "max_additions", 1), open, ""},
		{"a kind with no bound", raise("budget", "max_delta_percent", nil), open, ""},
		{"a negative bound", raise("budget", "max_delta_percent", -5), "unmet/invalid", "is -5; it must be at least 0"},
		{"a bound of another kind", raise("budget", "max_additions", 5), "unmet/invalid", ""},
		{
			"notice alone does not bound a flight",
			theAction(limited(conditional("extend_flight"), "flight", "minimum_notice", duration(2, "days"))), open, "",
		},
		{
			"only a document bounds pacing",
			theAction(limited(conditional("update_pacing"), "budget", "max_delta_percent", 5)), open, "",
		},
	})
}
