package demo

import (
	"errors"
	"net/http"
	"strings"
	"sync"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// A bundled seller gets a new port on each run. What is saved of it needs a lasting address,
// so it also has one under a domain that is reserved for examples, and that only Network knows.
const (
	domain       = "invented.example"
	governorName = "governance"
)

// Address returns the seller's lasting address, for use with Network.
func (s Seller) Address() string { return "https://" + s.Name + "." + domain + s.build().Path() }

// Governance returns the lasting address of the governance agent that goes with the seller, or "".
func (s Seller) Governance() string {
	if !s.governed {
		return ""
	}
	return "https://" + governorName + "." + domain + fixtures.DemoGovernor().Path()
}

// Network returns a network like base, which may be nil, that also reaches the bundled
// sellers at their lasting addresses. Each is started when it is first called.
func Network(base *probe.Network) (network *probe.Network, stop func()) {
	g := &gateway{servers: map[string]*fixtures.Server{}}
	return base.WithStandIn(domain, g), g.stop
}

// gateway passes each request on to the port of the seller that its host names.
type gateway struct {
	loopback http.Transport

	mu      sync.Mutex
	servers map[string]*fixtures.Server // by name
}

func (g *gateway) RoundTrip(request *http.Request) (*http.Response, error) {
	server, err := g.server(strings.TrimSuffix(request.URL.Host, "."+domain))
	if err != nil {
		return nil, err
	}
	passed := request.Clone(request.Context())
	passed.Host = request.URL.Host
	passed.Header.Set("X-Forwarded-Proto", request.URL.Scheme)
	passed.URL.Scheme, passed.URL.Host, _ = strings.Cut(server.Origin, "://")
	response, err := g.loopback.RoundTrip(passed)
	if err == nil {
		response.Request = request
	}
	return response, err
}

func (g *gateway) server(name string) (*fixtures.Server, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.servers[name] != nil {
		return g.servers[name], nil
	}
	agent := agentNamed(name)
	if agent == nil {
		return nil, errors.New("there is no invented seller of that name")
	}
	server, err := fixtures.Serve(agent)
	if err == nil {
		g.servers[name] = server
	}
	return server, err
}

func agentNamed(name string) *fixtures.Seller {
	if name == governorName {
		return fixtures.DemoGovernor()
	}
	for _, seller := range Sellers() {
		if seller.Name == name {
			return seller.build()
		}
	}
	return nil
}

func (g *gateway) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, server := range g.servers {
		server.Close()
	}
}
