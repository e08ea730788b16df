package vet

import (
	"io"
	"net/http"

	"rungcheck/probe"
	"rungcheck/probe/redact"
)

// Documents returns a transport for the documents at a request's address, such as a
// publisher's files. It sends no credentials, and only an origin that the user typed
// may be private.
func Documents(request probe.Request) http.RoundTripper {
	if request.Network == nil {
		request.Network, _ = probe.NewNetwork(nil) // only extra roots can fail
	}
	return documents{request}
}

type documents struct{ probe.Request }

func (d documents) RoundTrip(request *http.Request) (*http.Response, error) {
	typedByUser := !d.Listed && redact.OriginOf(request.URL.String()) == Origin(d.URL)
	response, err := d.Network.Transport(d.AllowPrivate || typedByUser).RoundTrip(request)
	if err == nil && d.Admit != nil {
		admit := func() { d.Admit(request.Context()) }
		response.Body = &admittedBody{ReadCloser: response.Body, admit: admit}
	}
	return response, err
}

// admittedBody calls admit once it has given as much as makes a seller large.
type admittedBody struct {
	io.ReadCloser
	admit func()
	size  int
}

func (b *admittedBody) Read(p []byte) (int, error) {
	wasSmall := b.size <= probe.LargeSeller
	n, err := b.ReadCloser.Read(p)
	b.size += n
	if wasSmall && b.size > probe.LargeSeller {
		b.admit()
	}
	return n, err
}
