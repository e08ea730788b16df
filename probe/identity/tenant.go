package identity

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"rungcheck/probe/redact"
)

// TenantHeader is AdCP's own way to choose one of the sellers at an address.
const TenantHeader = "X-Adcp-Tenant"

// TenantIn returns the tenant that a request's headers choose. If they do so in a
// platform's own way, it includes their names, as in "X-Publisher-Id: north".
func TenantIn(header http.Header) string {
	if tenant := header.Get(TenantHeader); tenant != "" {
		return tenant
	}
	var chosen []string
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := header.Get(name)
		if redact.ChoosesSeller(name) && value != "" && !redact.IsPlaceholder(value) {
			chosen = append(chosen, name+": "+value)
		}
	}
	return strings.Join(chosen, "; ")
}

// TenantHeaders is the reverse of TenantIn.
func TenantHeaders(tenant string) http.Header {
	header := http.Header{}
	for line := range strings.SplitSeq(tenant, "; ") {
		name, value, named := strings.Cut(line, ": ")
		if !named || !redact.ChoosesSeller(name) {
			return http.Header{TenantHeader: {tenant}}
		}
		header.Set(name, value)
	}
	return header
}
