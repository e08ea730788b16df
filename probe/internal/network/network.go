// Package network makes the connections of a probe, and says why one failed.
package network

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/guard"
	"rungcheck/version"
	"rungcheck/wording"
)

const (
	maxHeaderBytes     = 64 << 10
	maxIdleConnections = 1024
	idleTimeout        = 10 * time.Second
)

// Network holds the connections that probes share. It honours HTTPS_PROXY.
type Network struct {
	open    *http.Transport // for addresses that the user named
	guarded *http.Transport // for those that a third party supplied

	standIn       http.RoundTripper // answers for the hosts under standInDomain, if there is one
	standInDomain string
}

// New trusts the system's roots, and any further certificates in PEM form.
func New(extraRoots []byte) (*Network, error) {
	if extraRoots == nil {
		return withTLS(&tls.Config{MinVersion: tls.VersionTLS12}), nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(extraRoots) {
		return nil, wording.Errorf(
			"it holds no certificate in PEM form (a block that starts -----BEGIN CERTIFICATE-----)")
	}
	return withTLS(&tls.Config{MinVersion: tls.VersionTLS12, RootCAs: roots}), nil
}

// Default returns the one network that trusts only the system's roots.
func Default() *Network { return defaultNetwork() }

var defaultNetwork = sync.OnceValue(func() *Network {
	n, _ := New(nil) // only extra roots can fail
	return n
})

// WithCertificate returns a network like n whose connections are its own, and show a
// client certificate to any server that asks for one. Close it after use.
func WithCertificate(n *Network, certificate *tls.Certificate) *Network {
	config := n.open.TLSClientConfig.Clone()
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return certificate, nil
	}
	return withTLS(config)
}

// WithStandIn returns a network like n, or like the default if n is nil, in which a
// transport of the caller's answers for every host under a domain.
func (n *Network) WithStandIn(domain string, standIn http.RoundTripper) *Network {
	if n == nil {
		n = Default()
	}
	return &Network{open: n.open, guarded: n.guarded, standIn: standIn, standInDomain: domain}
}

func withTLS(config *tls.Config) *Network {
	if config.GetClientCertificate == nil {
		config.GetClientCertificate = noteCertificateRequest
	}
	open := newTransport(&net.Dialer{}, config)
	open.Proxy = http.ProxyFromEnvironment
	return &Network{open: open, guarded: newTransport(&net.Dialer{Control: guard.Control}, config)}
}

func newTransport(dialer *net.Dialer, config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:            dialer.DialContext,
		TLSClientConfig:        config.Clone(),
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           maxIdleConnections,
		MaxIdleConnsPerHost:    maxIdleConnections,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

// Close ends the connections that are kept for reuse.
func (n *Network) Close() {
	n.open.CloseIdleConnections()
	n.guarded.CloseIdleConnections()
}

// Transport returns a transport that names rungcheck as its user agent and, unless
// private addresses are allowed, refuses them when it dials.
func (n *Network) Transport(allowPrivate bool) http.RoundTripper {
	return transport{network: n, allowPrivate: allowPrivate}
}

type transport struct {
	network      *Network
	allowPrivate bool
}

// certificateRequested is the context key of a flag that a handshake sets when the server
// asks for a client certificate, and there is none to show.
type certificateRequested struct{}

func noteCertificateRequest(info *tls.CertificateRequestInfo) (*tls.Certificate, error) {
	if requested, ok := info.Context().Value(certificateRequested{}).(*atomic.Bool); ok {
		requested.Store(true)
	}
	return &tls.Certificate{}, nil
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		return t.send(request)
	}
	var requested atomic.Bool
	ctx := context.WithValue(request.Context(), certificateRequested{}, &requested)
	response, err := t.send(request.WithContext(ctx))
	// Before TLS 1.3 there is no alert for a missing certificate, only this general one.
	if err != nil && requested.Load() && strings.Contains(err.Error(), "tls: handshake failure") {
		return nil, evidence.Failuref(evidence.FaultCertificate, "it asked for one, and ended the handshake")
	}
	return response, err
}

func (t transport) send(request *http.Request) (*http.Response, error) {
	if request.Header.Get("User-Agent") == "" {
		request = request.Clone(request.Context())
		request.Header.Set("User-Agent", UserAgent())
	}
	if t.network.standIn != nil && strings.HasSuffix(request.URL.Host, "."+t.network.standInDomain) {
		return t.network.standIn.RoundTrip(request)
	}
	if t.allowPrivate {
		return t.network.open.RoundTrip(request)
	}
	proxy, err := t.network.open.Proxy(request)
	if err != nil || proxy == nil {
		return t.network.guarded.RoundTrip(request)
	}
	// The proxy does the dialling, so the name is checked beforehand.
	if err := guard.CheckName(request.Context(), request.URL.Hostname()); err != nil {
		return nil, err
	}
	return t.network.open.RoundTrip(request)
}

// UserAgent is how every request names its sender.
func UserAgent() string { return "rungcheck/" + version.Tool() + " (read-only probe)" }
