package ui

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"rungcheck/probe/identity"
)

// DefaultAddress has a fixed port, so that an open tab finds the page again after a restart.
const DefaultAddress = "127.0.0.1:7864"

// Listen opens a loopback address. With none, it opens DefaultAddress or, if that
// is taken, any free port.
func Listen(address string) (net.Listener, error) {
	if address == "" {
		listener, err := net.Listen("tcp", DefaultAddress)
		if err == nil {
			return listener, nil
		}
		address = "127.0.0.1:0"
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || !identity.IsLoopback(host) {
		return nil, fmt.Errorf("the page listens on this computer only; "+
			"give a loopback address and a port, such as %s", DefaultAddress)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or give no address", err)
	}
	return listener, nil
}

// Serve answers on a listener until the server's context ends.
func (s *Server) Serve(listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ConnContext:       noteOwner,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	stopWatching := context.AfterFunc(s.ctx, func() { _ = server.Close() })
	defer stopWatching()
	err := server.Serve(listener)
	s.checks.stopAll() // so that no evidence is left half saved
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
