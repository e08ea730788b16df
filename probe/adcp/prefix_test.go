package adcp

import "testing"

func TestAGatewaysPrefixIsToldFromAToolsOwnName(t *testing.T) {
	for name, want := range map[string]string{
		"sales___get_products":      "sales___",
		"buy_side__list_accounts":   "buy_side__",
		"sales.create_media_buy":    "sales.",
		"sales_get_products":        "sales_",
		"get_products":              "",
		"forget_products":           "",
		"__get_products":            "",
		"update_get_products":       "",
		"finalize_and_get_products": "",
		"sales___search":            "",
	} {
		prefix, task := SplitToolName(name)
		if prefix != want || prefix+task != name {
			t.Errorf("%s is split into %q and %q", name, prefix, task)
		}
	}
}
