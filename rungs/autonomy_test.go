package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestOneProductsLimitDoesNotHideThatAnotherHasNone(t *testing.T) {
	mixed := theAction(raiseBy(10))
	open := []object{selfServe("pause"), selfServe("cancel"), selfServe("increase_budget")}
	other := with(fixtures.FullProduct("other", "Other"), "allowed_actions", open)
	mixed.seller.Products = append(mixed.seller.Products, other)
	alone := mixed.score(t).Autonomy.Alone
	const want = "raise the budget (up to 10%), though on some products the seller sets no limit"
	if got := alone[len(alone)-1].Text.String(); got != want {
		t.Errorf("got %q", got)
	}
}
