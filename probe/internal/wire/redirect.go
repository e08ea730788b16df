package wire

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
)

const maxRedirects = 5

// Resolve returns where an address is known to lead.
func (w *Wire) Resolve(address *url.URL) *url.URL {
	w.mu.Lock()
	defer w.mu.Unlock()
	if final := w.moved[address.String()]; final != nil {
		return final
	}
	return address
}

func (w *Wire) noteMove(from, to *url.URL) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.moved[from.String()] = to
}

// redirect returns where the reply sends us, or nil if it does not or may not be followed.
func (r *reply) redirect() *url.URL {
	if r.err != nil || !isMove(r.response.StatusCode) {
		return nil
	}
	from := r.request.URL
	to, err := from.Parse(r.response.Header.Get("Location"))
	if err != nil || to.User != nil || evidence.IsSignIn(from, to) {
		return nil
	}
	// A load balancer may hand out its cookie by sending the request back to the same address.
	if to.String() == from.String() && len(r.response.Cookies()) == 0 {
		return nil
	}
	// Behind a TLS proxy, servers often redirect to their own name over plain HTTP.
	if from.Scheme == "https" && to.Scheme == "http" && strings.EqualFold(to.Host, from.Host) {
		to.Scheme = "https"
	}
	if redact.OriginOf(to.String()) != redact.OriginOf(from.String()) && !r.mayLeaveOrigin(to) {
		return nil
	}
	return to
}

// mayFollow reports whether the allowlist would let a request go on to an address. A site
// that sends every path to its home page is then known by its redirect.
func (w *Wire) mayFollow(original *http.Request, to *url.URL, body []byte) bool {
	request := original.Clone(original.Context())
	request.URL = to
	return w.config.Permit(request, body) == nil
}

func isMove(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	}
	return false
}

// mayLeaveOrigin reports whether the request may be sent to another origin. Only a
// first contact may, since it says nothing of the buyer.
func (r *reply) mayLeaveOrigin(to *url.URL) bool {
	from := r.request.URL
	switch {
	case !r.isFirstContact():
		return false
	case to.Scheme != "https" && to.Scheme != from.Scheme:
		return false
	case r.redactor().Text(to.String()) != to.String(): // it holds a secret
		return false
	case r.request.Method == http.MethodPost && r.response.StatusCode == http.StatusFound:
		// Gateways send browsers to their own pages this way, so it must look like an agent's address.
		last := path.Base(to.Path)
		return last == path.Base(from.Path) || last == "mcp"
	}
	return true
}

func (r *reply) isFirstContact() bool {
	if r.request.Header.Get("Mcp-Session-Id") != "" {
		return false
	}
	method := r.sent.Method
	return method == "" || method == evidence.MethodInitialize || method == evidence.MethodDiscover
}
