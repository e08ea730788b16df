package network

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

const maxMessage = 400

// Classify turns a transport error into what the record keeps of it. If the context
// has ended, that is the cause.
func Classify(ctx context.Context, err error) *evidence.Failure {
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	kind, message := describe(err)
	return &evidence.Failure{Kind: kind, Message: wording.Clip(message, maxMessage)}
}

func describe(err error) (evidence.FaultKind, string) {
	if known, ok := errors.AsType[*evidence.Failure](err); ok {
		return known.Kind, known.Message
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return evidence.FaultDNS, "the name " + lookup.Name + " could not be looked up: " + lookup.Err
	}
	// net/http and crypto/tls have no types for most of their errors.
	text := err.Error()
	switch {
	case isAboutOurCertificate(text):
		return evidence.FaultCertificate, plainCause(err)
	case strings.Contains(text, "tls:"), strings.Contains(text, "x509:"):
		return evidence.FaultTLS, plainCause(err)
	case isDialError(err):
		return evidence.FaultConnect, plainCause(err)
	case strings.Contains(text, "malformed HTTP"), strings.Contains(text, "gzip:"):
		return evidence.FaultMalformed, "the reply is not valid HTTP"
	case strings.Contains(text, "headers exceeded"):
		return evidence.FaultLimit, "the reply's headers are larger than the limit"
	}
	return evidence.FaultDropped, plainCause(err)
}

// plainCause returns what went wrong, without the calls and the packages that Go names on the way to it.
func plainCause(err error) string {
	operation, _ := errors.AsType[*net.OpError](err)
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "it was closed before the reply was whole"
	}
	text := err.Error()
	for _, prefix := range []string{"tls: ", "x509: ", "net/http: ", "http: ", "http2: "} {
		text = strings.TrimPrefix(text, prefix)
	}
	if operation != nil && operation.Op == "proxyconnect" {
		return "at the proxy, " + text
	}
	return text
}

// isAboutOurCertificate recognises the alerts, such as "certificate required" and
// "bad certificate", by which a server refuses a client's certificate or the lack of one.
func isAboutOurCertificate(text string) bool {
	_, alert, found := strings.Cut(text, "remote error: tls:")
	return found && strings.Contains(alert, "certificate")
}

func isDialError(err error) bool {
	operation, ok := errors.AsType[*net.OpError](err)
	return ok && (operation.Op == "dial" || operation.Op == "proxyconnect")
}
