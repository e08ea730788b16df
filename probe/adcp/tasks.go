// Package adcp holds the protocol as tables: its releases, tasks and their arguments.
package adcp

// The tasks that a probe reads.
const (
	GetCapabilities = "get_adcp_capabilities"
	GetProducts     = "get_products"
	ListProducts    = "list_products"
	ListAccounts    = "list_accounts"
	ListCreatives   = "list_creatives"
)
