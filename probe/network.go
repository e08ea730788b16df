package probe

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/version"
	"rungcheck/wording"
)

// Network holds the connections that probes share. It honours HTTPS_PROXY.
type Network struct {
	open    *http.Transport // for addresses that the user named
	guarded *http.Transport // for those that a third party supplied
}

// NewNetwork trusts the system's roots, and any further certificates in PEM form.
func NewNetwork(extraRoots []byte) (*Network, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if extraRoots != nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(extraRoots) {
			return nil, errors.New("it holds no certificate in PEM form (a block that starts -----BEGIN CERTIFICATE-----)")
		}
		config.RootCAs = roots
	}
	transport := func(dialer *net.Dialer) *http.Transport {
		return &http.Transport{
			DialContext: dialer.DialContext, TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true,
			MaxIdleConns: 1024, MaxIdleConnsPerHost: 1024, IdleConnTimeout: 10 * time.Second, MaxResponseHeaderBytes: maxHeaderBytes,
		}
	}
	n := &Network{open: transport(&net.Dialer{}), guarded: transport(&net.Dialer{Control: refusePrivate})}
	n.open.Proxy = http.ProxyFromEnvironment
	return n, nil
}

var defaultNetwork = sync.OnceValue(func() *Network {
	n, _ := NewNetwork(nil) // only extra roots can fail
	return n
})

// Transport returns a transport that names rungcheck as its user agent and, unless
// private addresses are allowed, refuses them when it dials.
func (n *Network) Transport(allowPrivate bool) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		if request.Header.Get("User-Agent") == "" {
			request = request.Clone(request.Context())
			request.Header.Set("User-Agent", userAgent())
		}
		if allowPrivate {
			return n.open.RoundTrip(request)
		}
		if proxy, err := n.open.Proxy(request); err != nil || proxy == nil {
			return n.guarded.RoundTrip(request)
		}
		// The proxy does the dialling, so the name is checked beforehand.
		if err := refusePrivateName(request.Context(), request.URL.Hostname()); err != nil {
			return nil, err
		}
		return n.open.RoundTrip(request)
	})
}

var userAgent = sync.OnceValue(func() string { return "rungcheck/" + version.Tool() + " (read-only probe)" })

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// failure is an error that already knows its kind.
type failure evidence.Failure

func (f *failure) Error() string { return f.Message }

// classify turns a transport error into what the record keeps of it.
func classify(ctx context.Context, err error) *evidence.Failure {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	known, isKnown := errors.AsType[*failure](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	operation, isOperation := errors.AsType[*net.OpError](err)
	kind, message := evidence.FaultDropped, err.Error()
	// net/http and crypto/tls have no types for most of their errors.
	switch {
	case isKnown:
		kind, message = known.Kind, known.Message
	case isLookup:
		kind, message = evidence.FaultDNS, "the name "+lookup.Name+" could not be looked up: "+lookup.Err
	case strings.Contains(message, "tls:") || strings.Contains(message, "x509:"):
		kind = evidence.FaultTLS
	case isOperation && (operation.Op == "dial" || operation.Op == "proxyconnect"):
		kind = evidence.FaultConnect
	case strings.Contains(message, "malformed HTTP") || strings.Contains(message, "gzip:"):
		kind, message = evidence.FaultMalformed, "the reply is not valid HTTP"
	case strings.Contains(message, "headers exceeded"):
		kind, message = evidence.FaultLimit, "the reply's headers are larger than the limit"
	}
	return &evidence.Failure{Kind: kind, Message: wording.Clip(message, 400)}
}
