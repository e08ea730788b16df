package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/net/publicsuffix"

	"rungcheck/pattern"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/redact"
)

const maxMetadataBytes = 1 << 20

// Transport returns the way to an address. Named is true if the user gave the address,
// and false if it was discovered.
type Transport func(address *url.URL, named bool) http.RoundTripper

// Finder reads what an agent and its issuers publish.
type Finder struct {
	Agent     *url.URL // with no secret in it
	Transport Transport
}

// Metadata is what an agent publishes of itself as a protected resource (RFC 9728).
type Metadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// Issuer is what an authorization server publishes (RFC 8414).
type Issuer struct {
	Name                  string   `json:"issuer"`
	TokenEndpoint         string   `json:"token_endpoint"`
	AuthorizationEndpoint string   `json:"authorization_endpoint"`
	RegistrationEndpoint  string   `json:"registration_endpoint"`
	Grants                []string `json:"grant_types_supported"`
	ChallengeMethods      []string `json:"code_challenge_methods_supported"`
	ClientAuthMethods     []string `json:"token_endpoint_auth_methods_supported"`
	NamesItself           bool     `json:"authorization_response_iss_parameter_supported"`
}

// Challenge is the WWW-Authenticate header of a 401.
type Challenge string

// MetadataAddress returns where the agent says that its metadata is, or "".
func (c Challenge) MetadataAddress() string { return c.parameter("resource_metadata") }

// Scopes returns those that the agent says it needs.
func (c Challenge) Scopes() []string { return strings.Fields(c.parameter("scope")) }

func (c Challenge) parameter(name string) string {
	for _, match := range parameterPattern().FindAllStringSubmatch(string(c), -1) {
		if strings.EqualFold(match[1], name) {
			return strings.Trim(match[2], `"`)
		}
	}
	return ""
}

var parameterPattern = pattern.Lazy(`([\w-]+)\s*=\s*("(?:\\.|[^"\\])*"|[^\s,]*)`)

// FindMetadata reads the agent's metadata at the address that it named, or else at the
// well-known ones. It returns nil if there is none.
func (f *Finder) FindMetadata(ctx context.Context, named string) *Metadata {
	origin := redact.OriginOf(f.Agent.String())
	wellKnown := origin + "/.well-known/oauth-protected-resource"
	path := strings.TrimSuffix(f.Agent.EscapedPath(), "/")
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
		var found Metadata
		// An agent that named another's resource would be handed a token for that one.
		if f.read(ctx, address, &found) == nil && redact.OriginOf(found.Resource) == origin {
			return &found
		}
	}
	return nil
}

// ReadIssuer reads what an issuer publishes, at the addresses of RFC 8414 and of OpenID.
func (f *Finder) ReadIssuer(ctx context.Context, issuer string) (*Issuer, error) {
	address, err := f.Parse(issuer)
	if err != nil {
		return nil, noTokenAddress("its metadata names no issuer that uses HTTPS")
	}
	origin := redact.OriginOf(issuer)
	path := strings.TrimSuffix(address.EscapedPath(), "/")
	documents := []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}
	for _, document := range slices.Compact(documents) {
		var published Issuer
		err := f.read(ctx, document, &published)
		if err == nil && strings.TrimSuffix(published.Name, "/") == strings.TrimSuffix(issuer, "/") {
			return &published, nil
		}
		if failure, ok := errors.AsType[*evidence.Failure](err); ok && failure.Kind == evidence.FaultGuard {
			return nil, failure
		}
		if _, unanswered := errors.AsType[*url.Error](err); unanswered {
			cause := network.Classify(ctx, err)
			return nil, noTokenAddress("its issuer, %s, cannot be reached: %s", redact.URL(issuer), cause.Message)
		}
	}
	return nil, noTokenAddress("its issuer, %s, publishes no metadata in its own name", redact.URL(issuer))
}

// TokenEndpointFor returns an issuer's token address, if a client secret may go there.
func (f *Finder) TokenEndpointFor(issuer *Issuer) (*url.URL, error) {
	endpoint, err := f.Parse(issuer.TokenEndpoint)
	if err != nil {
		return nil, noTokenAddress("its issuer publishes none that uses HTTPS")
	}
	if !sameSite(endpoint.Hostname(), f.Agent.Hostname()) {
		return nil, noTokenAddress("it names %s, which is not on its own site, so your secret was not sent there",
			redact.URL(endpoint.String()))
	}
	return endpoint, nil
}

// Parse reads a discovered address. It must use HTTPS, unless it and the agent are both
// on this computer.
func (f *Finder) Parse(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	isLocal := identity.IsLoopback(address.Hostname()) && identity.IsLoopback(f.Agent.Hostname())
	isConfidential := address.Scheme == "https" || address.Scheme == "http" && isLocal
	if !isConfidential || address.User != nil || address.Host == "" {
		return nil, errors.New("not an HTTPS address")
	}
	return address, nil
}

func (f *Finder) read(ctx context.Context, text string, document any) error {
	address, err := f.Parse(text)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := f.client(address, false).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.UnmarshalRead(io.LimitReader(response.Body, maxMetadataBytes), document)
}

func (f *Finder) client(address *url.URL, named bool) *http.Client {
	return &http.Client{Transport: f.Transport(address, named), CheckRedirect: RefuseRedirect}
}

// RefuseRedirect is for an http.Client, so that nothing goes to an address that was not checked.
func RefuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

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
