package evidence

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// CardPaths are where A2A and AAMP agents publish their cards.
var CardPaths = []string{"/.well-known/agent-card.json", "/.well-known/agent.json"}

// The documents read from an AAMP seller, beside its card.
const (
	PathOpenAPI  = "/openapi.json"
	PathProducts = "/products"
	PathMediaKit = "/media-kit"
)

// StorefrontPaths lists them.
var StorefrontPaths = []string{PathOpenAPI, PathProducts, PathMediaKit}

func (c *Call) AsksFor(path string) bool {
	return c.Exchange.Method == http.MethodGet && strings.HasSuffix(strings.TrimSuffix(pathOf(c.Exchange.URL), "/"), path)
}

func (c *Call) AsksForCard() bool { return slices.ContainsFunc(CardPaths, c.AsksFor) }

func pathOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return wording.Clip(u.Path, lenient.MaxName)
}
