// Package adcp holds the protocol as tables: its releases, tasks and their arguments.
package adcp

import (
	"slices"
	"strings"
)

// The tasks that only read.
const (
	GetCapabilities = "get_adcp_capabilities"
	GetProducts     = "get_products"
	ListProducts    = "list_products"
	ListAccounts    = "list_accounts"
	ListCreatives   = "list_creatives"
	GetMediaBuys    = "get_media_buys"
)

// The tasks whose schemas are scored, and which are never called.
const (
	CreateMediaBuy  = "create_media_buy"
	BuyProducts     = "buy_products"
	AcceptProposal  = "accept_proposal"
	UpdateMediaBuy  = "update_media_buy"
	ControlMediaBuy = "control_media_buy"
	SyncGovernance  = "sync_governance"
)

// CommittingTasks returns the tasks that commit spend.
func CommittingTasks() []string { return []string{CreateMediaBuy, BuyProducts, AcceptProposal} }

// ChangingTasks returns the tasks that change a live buy.
func ChangingTasks() []string { return []string{UpdateMediaBuy, ControlMediaBuy} }

// AdCP names a task by its verb, and sellers name their own tools likewise. The
// tasks whose verb does not tell are listed whole. The source is each release's
// manifest.json.
var (
	readingVerbs = []string{"get", "list", "preview", "search", "validate"}
	readingTasks = []string{"check_governance", "si_get_offering"}

	mutatingVerbs = []string{
		"accept", "acquire", "activate", "approve", "buy", "cancel", "control", "create", "decline", "delete",
		"log", "provide", "refine", "report", "request", "revoke", "set", "sync", "update",
	}
	mutatingTasks = []string{
		"build_creative", "calibrate_content", "comply_test_controller",
		"si_initiate_session", "si_send_message", "si_terminate_session",
		"verify_brand_claim", "verify_brand_claims",
	}
)

// Reads reports whether a task is a read. That includes get_products, which 3.2
// marks as mutating only for its "refine" mode. It is for scoring a seller's
// annotations, and never decides what is safe to call.
func Reads(task string) bool {
	return slices.Contains(readingTasks, task) || slices.Contains(readingVerbs, verbOf(task))
}

// Mutates reports whether a task changes something at the seller. A tool that
// neither Reads nor Mutates is one of which nothing is known.
func Mutates(task string) bool {
	return slices.Contains(mutatingTasks, task) || slices.Contains(mutatingVerbs, verbOf(task))
}

func verbOf(task string) string {
	verb, _, found := strings.Cut(task, "_")
	if !found {
		return ""
	}
	return verb
}
