package evidence

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// MaxHARBytes is the largest evidence file that is read.
const MaxHARBytes = 384 << 20

// ErrNotHAR reports a file that is JSON, but no HAR.
var ErrNotHAR = errors.New("it is not a HAR file: it has no log.entries; save one with `rungcheck probe URL --evidence FILE.har`")

// ReadHAR reads a record of ours, or a HAR that another tool recorded. The
// latter is cut down to the agent's own traffic, and its secrets are removed.
func ReadHAR(reader io.Reader) (*Record, error) {
	var buffer bytes.Buffer
	if _, err := io.Copy(&buffer, io.LimitReader(reader, MaxHARBytes+1)); err != nil {
		return nil, err
	}
	data := buffer.Bytes()
	if len(data) > MaxHARBytes {
		return nil, fmt.Errorf("it is larger than the %d MiB that an evidence file may be", MaxHARBytes>>20)
	}
	var file struct {
		Log harLog `json:"log"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	extras := file.Log.Rungcheck
	switch {
	case extras != nil && extras.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("it is in evidence format %d, and this rungcheck reads up to %d; upgrade rungcheck", extras.FormatVersion, FormatVersion)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("it ends early, so it is empty or was cut short; copy it again or probe again")
	case err != nil:
		return nil, fmt.Errorf("it is not a HAR file (%s); save one with `rungcheck probe URL --evidence FILE.har`", describeJSONError(err))
	case file.Log.Entries == nil:
		return nil, ErrNotHAR
	}

	exchanges := make([]*Exchange, len(file.Log.Entries))
	for i, entry := range file.Log.Entries {
		if exchanges[i], err = exchangeOf(entry); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if extras == nil {
		return adopt(exchanges, file.Log.Creator)
	}
	if len(exchanges) == 0 {
		return nil, errors.New("it holds no exchanges; probe again")
	}
	record := &Record{Subject: extras.Subject, Options: extras.Options}
	record.Add(exchanges...)
	sum := sha256.Sum256(data)
	record.file, record.digest = data, hex.EncodeToString(sum[:])
	return record, nil
}

// describeJSONError says where reading stopped, without quoting the file.
func describeJSONError(err error) string {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return "unexpected value at " + cmp.Or(wording.Clip(string(semantic.JSONPointer), lenient.MaxName), "the top")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("not JSON from byte %d on", syntax.ByteOffset)
	}
	return "not JSON"
}

func exchangeOf(entry harEntry) (*Exchange, error) {
	started, err := time.Parse(time.RFC3339, entry.Started)
	if err != nil {
		return nil, errors.New("its startedDateTime is not an ISO 8601 time, so the scorecard could not be dated")
	}
	header := func(pairs []harPair) http.Header {
		h := http.Header{}
		for _, pair := range pairs {
			h.Add(pair.Name, pair.Value)
		}
		return h
	}
	content := entry.Response.Content
	x := &Exchange{
		Role: entry.Role, Failure: entry.Failure, Withheld: entry.Withheld,
		Started: started, Elapsed: time.Duration(entry.Time*1000+0.5) * time.Microsecond,
		Method: entry.Request.Method, URL: entry.Request.URL, RequestHeader: header(entry.Request.Headers),
		Status: entry.Response.Status, Proto: entry.Response.HTTPVersion, Header: header(entry.Response.Headers), Body: content.Text,
	}
	if entry.Request.PostData != nil {
		x.RequestBody = entry.Request.PostData.Text
	}
	if x.Header.Get("Content-Type") == "" && content.MimeType != "" {
		x.Header.Set("Content-Type", content.MimeType)
	}
	if content.Encoding == "base64" {
		body, err := base64.StdEncoding.DecodeString(content.Text)
		if err != nil {
			return nil, errors.New("its reply is marked as base64, but is not")
		}
		x.Body = string(body)
	}
	if x.Status == 0 && x.Failure == nil {
		x.Failure = &Failure{Kind: FaultConnect, Message: "the recording shows no reply"}
	}
	return x, nil
}

// adopt makes a record from another tool's recording.
func adopt(exchanges []*Exchange, creator harCreator) (*Record, error) {
	var redactor redact.Redactor
	var asked, answered []string // the endpoints of agents' calls
	for _, x := range exchanges {
		for name, values := range x.RequestHeader {
			if redact.IsSecretName(name) && name != "Mcp-Session-Id" {
				redactor.AddHeader(name, values[0])
			}
		}
		c := x.Call()
		if !c.speaksToAgent() {
			continue
		}
		redactor.AddURL(x.URL)
		if x.Status == http.StatusOK && x.Body == "" && c.ID != "" {
			return nil, errors.New("it was saved without the replies' content; record it again and save it with content")
		}
		asked = append(asked, x.URL)
		if endpoint := redact.URL(x.URL); c.Fault == nil && c.ID != "" && !slices.ContainsFunc(answered, func(known string) bool { return redact.SameURL(known, endpoint) }) {
			if answered = append(answered, endpoint); len(answered) > 1 {
				return nil, fmt.Errorf("it holds calls to more than one agent (%s and %s); record each in a file of its own", answered[0], answered[1])
			}
		}
	}
	if len(asked) == 0 {
		return nil, errors.New("it holds no MCP, A2A or AAMP calls; record a session with the seller's agent, or run `rungcheck probe`")
	}
	target := append(answered, asked[0])[0]
	record := &Record{Subject: Subject{Target: redactor.URL(target), Recorder: lenient.OneLine(cmp.Or(creator.Name, "another tool") + " " + creator.Version)}}
	for _, x := range exchanges {
		c := x.Call()
		if redact.OriginOf(x.URL) != redact.OriginOf(target) || !c.speaksToAgent() && !c.supportsAgent() {
			continue
		}
		record.Identity.note(c)
		x.Role = ""
		x.Redact(&redactor)
		record.Add(x)
	}
	WithholdCreatives(record.Exchanges, "")
	return record, nil
}

// speaksToAgent reports whether a call is one by which an agent is known.
func (c *Call) speaksToAgent() bool {
	return c.Tool != "" || slices.Contains([]string{MethodInitialize, MethodDiscover, MethodListTools}, c.Method) || c.AsksForCard()
}

// supportsAgent reports whether a call belongs with those of an agent.
func (c *Call) supportsAgent() bool {
	x := c.Exchange
	return c.Method != "" || x.RequestHeader.Get("Mcp-Session-Id") != "" ||
		x.Method == http.MethodGet && (IsEventStream(x.Header) || slices.ContainsFunc(StorefrontPaths, c.AsksFor))
}

// note adds what a recorded call shows of the caller.
func (i *Identity) note(c *Call) {
	header := c.Exchange.RequestHeader
	for name := range header {
		if redact.IsSecretName(name) && name != "Mcp-Session-Id" && !strings.EqualFold(name, "Idempotency-Key") {
			i.Credentials = "credentials"
		}
	}
	i.Tenant = cmp.Or(i.Tenant, wording.Clip(header.Get("X-Adcp-Tenant"), lenient.MaxName))
	if c.Fault == nil {
		i.Brand = cmp.Or(i.Brand, lenient.Name(lenient.Get(c.Args, "brand", "domain")))
		i.Operator = cmp.Or(i.Operator, lenient.Name(lenient.Get(c.Args, "account", "operator")))
		i.Account = cmp.Or(i.Account, lenient.Name(lenient.Get(c.Args, "account", "account_id")))
	}
}
