package login

import (
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	callbackPath = "/callback"
	// usualPort is where AdCP's own command line listens, so that a client which a seller
	// has registered for that works here too.
	usualPort = "8766"
)

// callback is the loopback server to which the issuer sends the browser back.
type callback struct {
	address string // the redirect URI
	state   string
	answers chan url.Values
	server  *http.Server
}

// listen takes any free port. A client that was registered beforehand may be tied to one
// address, so for that the usual one is tried first.
func listen(state string, registered bool) (*callback, error) {
	if registered {
		listener, err := net.Listen("tcp", "127.0.0.1:"+usualPort)
		if err == nil {
			return serve(listener, "localhost:"+usualPort, state), nil
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return serve(listener, listener.Addr().String(), state), nil
}

func serve(listener net.Listener, host, state string) *callback {
	c := &callback{address: "http://" + host + callbackPath, state: state, answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = c.server.Serve(listener) }() // it ends with close
	return c
}

func (c *callback) close() { _ = c.server.Close() }

// ServeHTTP takes the first answer that has the state. No other request can end the wait.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	hasState := subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(c.state)) == 1
	if r.URL.Path != callbackPath || !hasState {
		http.Error(w, "This is not the sign-in that rungcheck is waiting for.", http.StatusBadRequest)
		return
	}
	if query.Has("error") {
		writePage(w, "The sign-in did not go through. Close this tab, and go back to rungcheck for the reason.\n")
	} else {
		writePage(w, "That is all here. Close this tab, and go back to rungcheck.\n")
	}
	select {
	case c.answers <- query:
	default: // the page was loaded twice
	}
}

// writePage sends the whole page at once, since the server may be closed a moment later.
func writePage(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}
