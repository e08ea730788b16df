package probe

import (
	"reflect"
	"slices"
	"strings"
)

// arguments is every argument that can ever be sent. What has no field here, such as
// "refine", can be neither built nor let through.
type arguments struct {
	Major          int         `json:"adcp_major_version,omitzero"`
	Version        string      `json:"adcp_version,omitzero"`
	IdempotencyKey string      `json:"idempotency_key,omitzero"`
	BuyingMode     string      `json:"buying_mode,omitzero"`
	Brief          string      `json:"brief,omitzero"`
	TimeBudget     *timeBudget `json:"time_budget,omitzero"`
	Pagination     *pagination `json:"pagination,omitzero"`
	Cursor         string      `json:"cursor,omitzero"`
	MaxResults     int         `json:"max_results,omitzero"`
	Fields         []string    `json:"fields,omitzero"`
	Brand          *brand      `json:"brand,omitzero"`
	BrandManifest  *manifest   `json:"brand_manifest,omitzero"`
	Account        *account    `json:"account,omitzero"`
	BuyIDs         []string    `json:"media_buy_ids,omitzero"`
	Statuses       []string    `json:"status_filter,omitzero"`
	Protocols      []string    `json:"protocols,omitzero"`
}

// The buying modes that read without holding inventory.
const (
	briefMode     = "brief"
	wholesaleMode = "wholesale"
)

type timeBudget struct {
	Interval int    `json:"interval"`
	Unit     string `json:"unit"`
}

type pagination struct {
	MaxResults int    `json:"max_results,omitzero"`
	Cursor     string `json:"cursor,omitzero"`
}

// brand is a domain alone, since 3.0 sellers refuse the keys that 3.1 added.
type brand struct {
	Domain string `json:"domain"`
}

// manifest is how AdCP 2.5 names a brand.
type manifest struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// account has either the seller's id, or the "natural key" of a brand and its operator.
type account struct {
	ID       string `json:"account_id,omitzero"`
	Brand    *brand `json:"brand,omitzero"`
	Operator string `json:"operator,omitzero"`
}

func (a arguments) hasNaturalKey() bool {
	return a.Account != nil && (a.Account.Brand != nil || a.Account.Operator != "")
}

// names lists the arguments that are set.
func (a arguments) names() []string {
	var names []string
	for field, value := range reflect.ValueOf(a).Fields() {
		if !value.IsZero() {
			names = append(names, jsonName(field))
		}
	}
	return names
}

// without returns the arguments less those named.
func (a arguments) without(names ...string) arguments {
	for field, value := range reflect.ValueOf(&a).Elem().Fields() {
		if slices.Contains(names, jsonName(field)) {
			value.SetZero()
		}
	}
	return a
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// atPage returns the arguments for the page of a list at a cursor.
func (a arguments) atPage(cursor string) arguments {
	page := pagination{Cursor: cursor}
	if a.Pagination != nil {
		page.MaxResults = a.Pagination.MaxResults
	}
	a.Pagination = &page
	return a
}
