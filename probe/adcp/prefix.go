package adcp

import (
	"slices"
	"strings"
)

// separators may stand between a gateway's name for a server and that server's tools.
const separators = "_-.:/"

var knownTasks = []string{
	GetCapabilities, GetProducts, ListProducts, ListAccounts, ListCreatives, GetMediaBuys,
	CreateMediaBuy, BuyProducts, AcceptProposal, UpdateMediaBuy, ControlMediaBuy, SyncGovernance,
}

// IsTask reports whether a name is that of a task which is called or scored.
func IsTask(name string) bool { return slices.Contains(knownTasks, name) }

// NamesPrefix reports whether a name is a gateway's prefix, with or without its separator.
func NamesPrefix(name, prefix string) bool {
	return name != "" && strings.EqualFold(strings.TrimRight(name, separators), strings.TrimRight(prefix, separators))
}

// SplitToolName separates a task from what a gateway put before it, as in
// "sales___get_products". A name that ends in no task that we know is returned whole.
func SplitToolName(name string) (prefix, task string) {
	for _, task := range knownTasks {
		if prefix, ok := strings.CutSuffix(name, task); ok && isPrefix(prefix) {
			return prefix, task
		}
	}
	return "", name
}

func isPrefix(text string) bool {
	target := strings.TrimRight(text, separators)
	separator := text[len(target):]
	if separator == "_" {
		// Joined like this, "sync_and_get_products" is a tool of its own, and no read.
		return target != "" && !Mutates(text) && !strings.HasSuffix(target, "_and")
	}
	return target != "" && separator != ""
}
