package adcp

import "strings"

// SplitToolName separates a task from what a gateway put before it, as in
// "sales___get_products". A name that ends in no task that we know is returned whole.
func SplitToolName(name string) (prefix, task string) {
	for _, task := range []string{
		GetCapabilities, GetProducts, ListProducts, ListAccounts, ListCreatives, GetMediaBuys,
		CreateMediaBuy, BuyProducts, AcceptProposal, UpdateMediaBuy, ControlMediaBuy, SyncGovernance,
	} {
		if prefix, ok := strings.CutSuffix(name, task); ok && isPrefix(prefix) {
			return prefix, task
		}
	}
	return "", name
}

func isPrefix(text string) bool {
	target := strings.TrimRight(text, "_-.:/")
	separator := text[len(target):]
	if separator == "_" {
		// Joined like this, "sync_and_get_products" is a tool of its own, and no read.
		return target != "" && !Mutates(text) && !strings.HasSuffix(target, "_and")
	}
	return target != "" && separator != ""
}
