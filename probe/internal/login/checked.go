package login

import (
	"bytes"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/oauth"
)

// checkedMetadataAddress stands for the agent's metadata. It is never dialled.
const checkedMetadataAddress = "https://metadata.invalid/"

// checkedTransport is mcp-go's way out. That library reads the metadata for itself, takes
// any address in it, and guesses the endpoints if it finds none. So its GETs are answered
// here from the offer that was checked, and only its POSTs leave.
type checkedTransport struct {
	metadata oauth.Metadata
	issuer   oauth.Issuer
	named    string // the token address that the user gave, if any
	onward   oauth.Transport
}

func newCheckedTransport(offer *Offer, tokenURL *url.URL) checkedTransport {
	t := checkedTransport{
		metadata: oauth.Metadata{Resource: offer.resource, Issuers: []string{offer.issuer.Name}},
		issuer:   offer.issuer,
		onward:   offer.agent.Transport,
	}
	if tokenURL != nil {
		t.named = tokenURL.String()
		t.issuer.TokenEndpoint = t.named
	}
	return t
}

func (t checkedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	address := request.URL.String()
	switch {
	case request.Header.Get("Content-Type") == "application/json":
		return t.register(request)
	case request.Method != http.MethodGet:
		return t.post(request, address == t.named)
	case address == checkedMetadataAddress:
		return respondWith(t.metadata)
	default:
		return respondWith(t.issuer)
	}
}

// register sends mcp-go's registration without two things that an issuer may refuse: an
// empty scope, and the grant for refresh tokens, which one probe does not need.
func (t checkedTransport) register(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	var client map[string]any
	if err := json.UnmarshalRead(request.Body, &client); err != nil {
		return nil, err
	}
	client["grant_types"] = []string{"authorization_code"}
	if client["scope"] == "" {
		delete(client, "scope")
	}
	body, err := json.Marshal(client)
	if err != nil {
		return nil, err
	}
	tidied, err := http.NewRequestWithContext(request.Context(), request.Method, request.URL.String(),
		bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	tidied.Header = request.Header
	return t.post(tidied, false)
}

// post fails for an outage, a rate limit or a bot filter, which mcp-go would take for the issuer's refusal.
func (t checkedTransport) post(request *http.Request, named bool) (*http.Response, error) {
	response, err := t.onward(request.URL, named).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	obstacle := evidence.Obstacle(response.StatusCode, response.Header, "")
	if obstacle == "" {
		return response, nil
	}
	_ = response.Body.Close()
	return nil, evidence.Failuref(obstacle, "the issuer answered HTTP %d", response.StatusCode)
}

func respondWith(document any) (*http.Response, error) {
	body, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body))}, nil
}
