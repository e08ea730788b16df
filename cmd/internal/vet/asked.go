package vet

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe"
)

// WriteAsked writes all that the job asks of a seller, but for the time that it allows. Two
// jobs that write the same ask the same. It holds secrets, so give it only a hash.
func (j Job) WriteAsked(hash io.Writer) error {
	request := j.Request
	request.Timeout = 0
	request.Network = nil
	request.Admit = nil
	certificates := [][][]byte{takeCertificate(&request.Credentials), takeCertificate(&request.GovernanceCredentials)}
	listing := j.Listing
	listing.Line = 0
	return json.MarshalWrite(hash, []any{listing, request, certificates, j.Options},
		json.Deterministic(true), json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
}

// takeCertificate removes a client certificate, whose key has no JSON form, and returns its chain.
func takeCertificate(credentials *probe.Credentials) [][]byte {
	certificate := credentials.Certificate
	if certificate == nil {
		return nil
	}
	credentials.Certificate = nil
	return certificate.Certificate
}
