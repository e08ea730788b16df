package evidence

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/internal/lenient"
	"rungcheck/version"
	"rungcheck/wording"
)

// MaxHARBytes is the largest evidence file that is read.
const MaxHARBytes = 384 << 20

// HowToSave tells a reader how to get an evidence file.
var HowToSave = &wording.Phrase{Plain: "check the seller and save its evidence"}

// errNotHAR reports a file that is JSON, but no HAR.
var errNotHAR = wording.Errorf("it is not a HAR file: it has no log.entries; %s", HowToSave)

const byteOrderMark = "\ufeff"

// IsHAR reports whether a file that starts with these bytes is a HAR.
func IsHAR(head []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(bytes.TrimPrefix(head, []byte(byteOrderMark))))
	opening, err := decoder.ReadToken()
	if err != nil || opening.Kind() != '{' {
		return false
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if name.String() == "log" {
			return true
		}
		if decoder.SkipValue() != nil {
			return false
		}
	}
}

// ReadHAR reads a record of ours, or a HAR that another tool recorded. Either is
// scrubbed. If that removes anything, the record's digest is that of the clean
// copy, which WriteHAR writes, and not of the file.
func ReadHAR(reader io.Reader) (*Record, error) {
	data, err := io.ReadAll(io.LimitReader(reader, MaxHARBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxHARBytes {
		return nil, wording.Errorf("it is larger than the %d MiB that an evidence file may be", MaxHARBytes>>20)
	}
	log, err := parseHAR(data)
	if err != nil {
		return nil, err
	}
	exchanges := make([]*Exchange, len(log.Entries))
	for i, entry := range log.Entries {
		exchanges[i], err = exchangeOf(entry)
		if err != nil {
			return nil, wording.Errorf("entry %d: %s", i+1, err)
		}
	}
	if log.Rungcheck == nil {
		return fromForeignRecording(exchanges, log.Creator)
	}
	if len(exchanges) == 0 {
		return nil, wording.Errorf("it holds no exchanges; probe again")
	}
	record := &Record{Subject: log.Rungcheck.Subject, Options: log.Rungcheck.Options}
	record.Add(exchanges...)
	sum := sha256.Sum256(data)
	record.file = data
	record.digest = hex.EncodeToString(sum[:])
	record.Scrub() // an earlier release may have kept more
	record.Options.StoredAnswers = record.Options.Answers
	if len(record.file) > largeFileBytes {
		record.releaseFile(log.Creator.Version)
	}
	return record, nil
}

// largeFileBytes is the size from which a file's memory matters more than the time to write it again.
const largeFileBytes = 16 << 20

// releaseFile lets go of the file if the record writes the very same bytes, so that
// the replies are not held twice.
func (r *Record) releaseFile(writtenBy string) {
	rewritten := Record{Subject: r.Subject, Options: r.Options, Exchanges: r.Exchanges, writtenBy: writtenBy}
	if rewritten.Digest() == r.digest {
		r.file = nil
		r.writtenBy = writtenBy
	}
}

func parseHAR(data []byte) (*harLog, error) {
	var file struct {
		Log harLog `json:"log"`
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	err := json.Unmarshal(data, &file, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if extras := file.Log.Rungcheck; extras != nil {
		// This comes first, since a later format may be why the rest did not parse.
		if err := version.CheckFormat("evidence", extras.FormatVersion, formatVersion); err != nil {
			return nil, err
		}
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, wording.Errorf("it ends early, so it is empty or was cut short; copy it again or probe again")
	case err != nil:
		return nil, wording.Errorf("it is not a HAR file (%s); %s", describeJSONError(err), HowToSave)
	case file.Log.Entries == nil:
		return nil, errNotHAR
	}
	return &file.Log, nil
}

// describeJSONError says where reading stopped, without quoting the file.
func describeJSONError(err error) wording.Message {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		pointer := wording.Clip(string(semantic.JSONPointer), lenient.MaxName)
		return wording.Say("unexpected value at %s", cmp.Or(pointer, "the top"))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return wording.Say("not JSON from byte %d on", syntax.ByteOffset)
	}
	return wording.Say("not JSON")
}

func exchangeOf(entry harEntry) (*Exchange, error) {
	started, err := parseTime(entry.Started)
	if err != nil {
		return nil, err
	}
	content := entry.Response.Content
	body, err := content.decoded()
	if err != nil {
		return nil, err
	}
	x := &Exchange{
		Role:          entry.Role,
		Started:       started,
		Elapsed:       time.Duration(math.Round(entry.Time*1000)) * time.Microsecond,
		Method:        entry.Request.Method,
		URL:           entry.Request.URL,
		RequestHeader: headerOf(entry.Request.Headers),
		Status:        entry.Response.Status,
		Proto:         entry.Response.HTTPVersion,
		Header:        headerOf(entry.Response.Headers),
		Body:          body,
		Failure:       entry.Failure,
		Withheld:      entry.Withheld,
		Reduced:       entry.Reduced,
	}
	if entry.Request.PostData != nil {
		x.RequestBody = entry.Request.PostData.Text
	}
	if x.Header.Get("Content-Type") == "" && content.MimeType != "" {
		x.Header.Set("Content-Type", content.MimeType)
	}
	if x.Status == 0 && x.Failure == nil {
		x.Failure = &Failure{Kind: FaultConnect, Message: "the recording shows no reply"}
	}
	return x, nil
}

// parseTime reads ISO 8601 with its offset as +00:00, +0000 or +00. A time with
// none is taken as UTC. Fractions of a second need no layout of their own.
func parseTime(text string) (time.Time, error) {
	for _, offset := range []string{"Z07:00", "Z0700", "Z07", ""} {
		if at, err := time.Parse("2006-01-02T15:04:05"+offset, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, wording.Errorf("its startedDateTime is not an ISO 8601 time, " +
		"so the scorecard could not be dated")
}

func headerOf(pairs []harPair) http.Header {
	header := http.Header{}
	for _, pair := range pairs {
		header.Add(pair.Name, pair.Value)
	}
	return header
}

func (c harContent) decoded() (string, error) {
	if c.Encoding != "base64" {
		return c.Text, nil
	}
	body, err := base64.StdEncoding.DecodeString(c.Text)
	if err != nil {
		return "", wording.Errorf("its reply is marked as base64, but is not")
	}
	return string(body), nil
}
