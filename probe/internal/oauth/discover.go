package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/publicsuffix"

	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
)

const maxMetadataBytes = 1 << 20

// metadata is what an agent publishes of itself as a protected resource (RFC 9728).
type metadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
}

// issuerMetadata is what an authorization server publishes (RFC 8414).
type issuerMetadata struct {
	Issuer        string `json:"issuer"`
	TokenEndpoint string `json:"token_endpoint"`
}

// metadataAddress returns the resource_metadata parameter of a WWW-Authenticate header.
func metadataAddress(challenge string) string {
	_, rest, _ := strings.Cut(challenge, "resource_metadata=")
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		address, _, _ := strings.Cut(quoted, `"`)
		return address
	}
	address, _, _ := strings.Cut(rest, ",")
	return strings.TrimSpace(address)
}

// findMetadata reads the agent's metadata at the address that it named, or else at the
// well-known ones. It returns nil if there is none.
func (s *Source) findMetadata(ctx context.Context, named string) *metadata {
	origin := redact.OriginOf(s.agent.String())
	wellKnown := origin + "/.well-known/oauth-protected-resource"
	path := strings.TrimSuffix(s.agent.EscapedPath(), "/")
	var addresses []string
	switch {
	case named != "":
		addresses = []string{named}
	case path != "":
		addresses = []string{wellKnown + path, wellKnown}
	default:
		addresses = []string{wellKnown}
	}
	for _, address := range addresses {
		var found metadata
		// An agent that named another's resource would be handed a token for that one.
		if s.read(ctx, address, &found) == nil && redact.OriginOf(found.Resource) == origin {
			return &found
		}
	}
	return nil
}

// tokenEndpoint returns the address that the user named, or else the one that the agent's
// issuer publishes, if the secret may go there.
func (s *Source) tokenEndpoint(ctx context.Context) (*url.URL, error) {
	if s.TokenURL != nil {
		return s.TokenURL, nil
	}
	if len(s.metadata.Issuers) == 0 {
		return nil, noTokenAddress("its metadata names nobody who issues its tokens")
	}
	published, err := s.readIssuer(ctx, s.metadata.Issuers[0])
	if err != nil {
		return nil, err
	}
	endpoint, err := s.parse(published.TokenEndpoint)
	if err != nil {
		return nil, noTokenAddress("its issuer publishes none that uses HTTPS")
	}
	if !sameSite(endpoint.Hostname(), s.agent.Hostname()) {
		return nil, noTokenAddress("it names %s, which is not on its own site, so your secret was not sent there",
			redact.URL(endpoint.String()))
	}
	return endpoint, nil
}

func noTokenAddress(format string, values ...any) error {
	return evidence.Failuref(evidence.FaultTokenAddress, format, values...)
}

func (s *Source) readIssuer(ctx context.Context, issuer string) (*issuerMetadata, error) {
	address, err := s.parse(issuer)
	if err != nil {
		return nil, noTokenAddress("its metadata names no issuer that uses HTTPS")
	}
	origin := redact.OriginOf(issuer)
	path := strings.TrimSuffix(address.EscapedPath(), "/")
	for _, document := range []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + path + "/.well-known/openid-configuration",
	} {
		var published issuerMetadata
		err := s.read(ctx, document, &published)
		if err == nil && strings.TrimSuffix(published.Issuer, "/") == strings.TrimSuffix(issuer, "/") {
			return &published, nil
		}
		if failure, ok := errors.AsType[*evidence.Failure](err); ok && failure.Kind == evidence.FaultGuard {
			return nil, failure
		}
	}
	return nil, noTokenAddress("its issuer, %s, does not publish one", redact.URL(issuer))
}

// parse reads a discovered address. It must use HTTPS, unless it and the agent are both
// on this computer.
func (s *Source) parse(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	isLocal := identity.IsLoopback(address.Hostname()) && identity.IsLoopback(s.agent.Hostname())
	isConfidential := address.Scheme == "https" || address.Scheme == "http" && isLocal
	if !isConfidential || address.User != nil || address.Host == "" {
		return nil, errors.New("not an HTTPS address")
	}
	return address, nil
}

func (s *Source) read(ctx context.Context, text string, document any) error {
	address, err := s.parse(text)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.client(address, false).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.UnmarshalRead(io.LimitReader(response.Body, maxMetadataBytes), document)
}

// sameSite reports whether two hosts have one owner, as id.seller.example and
// sales.seller.example have. The user expects a seller's secret to go to that seller,
// but must name any other issuer: metadata alone cannot send the secret elsewhere.
func sameSite(a, b string) bool {
	if strings.EqualFold(a, b) {
		return true
	}
	if isNumeric(a) || isNumeric(b) {
		return false
	}
	siteA, errA := publicsuffix.EffectiveTLDPlusOne(strings.ToLower(a))
	siteB, errB := publicsuffix.EffectiveTLDPlusOne(strings.ToLower(b))
	return errA == nil && errB == nil && siteA == siteB
}

func isNumeric(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}
