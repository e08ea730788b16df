package evidence

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/version"
)

const harTime = "2006-01-02T15:04:05.000Z07:00"

// WriteHAR writes the record as HAR 1.2, one exchange a line. A record that still
// matches the file that it was read from is written back byte for byte.
func (r *Record) WriteHAR(w io.Writer) error {
	if r.file != nil {
		_, err := w.Write(r.file)
		return err
	}
	if r.digest != "" { // there is no need to hash it again
		return r.encode(w)
	}
	hash := sha256.New()
	if err := r.encode(io.MultiWriter(hash, w)); err != nil {
		return err
	}
	r.digest = hex.EncodeToString(hash.Sum(nil))
	return nil
}

// Digest is the SHA-256 of the record's HAR. It costs nothing after WriteHAR.
func (r *Record) Digest() string {
	if r.digest == "" {
		_ = r.WriteHAR(io.Discard) // only the writer can fail
	}
	return r.digest
}

// A sweep writes thousands of records, so their buffers are reused.
var harBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 128<<10) }}

// encode ignores the errors of single writes, because Flush reports the first.
func (r *Record) encode(w io.Writer) error {
	out := harBuffers.Get().(*bufio.Writer)
	out.Reset(w)
	defer func() {
		out.Reset(nil)
		harBuffers.Put(out)
	}()
	log := harLog{
		Version:   "1.2",
		Creator:   harCreator{Name: "rungcheck", Version: cmp.Or(r.writtenBy, version.Tool())},
		Rungcheck: &harExtras{FormatVersion: formatVersion, Subject: r.Subject, Options: r.Options},
	}
	_, _ = out.WriteString(`{"log":`)
	if err := writeUpTo(out, log, "]}"); err != nil {
		return err
	}
	separator := "\n"
	for _, x := range r.Exchanges {
		_, _ = out.WriteString(separator)
		separator = ",\n"
		if err := writeEntry(out, x); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("\n]}}\n")
	return out.Flush()
}

// writeUpTo writes a value's JSON without its closing characters. Its last member is an
// empty list or string, which the caller then fills a piece at a time, and closes.
func writeUpTo(out *bufio.Writer, value any, ending string) error {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, _ = out.Write(bytes.TrimSuffix(text, []byte(ending)))
	return nil
}

// writeEntry writes the reply's text a piece at a time, so that no large one is copied whole.
func writeEntry(out *bufio.Writer, x *Exchange) error {
	const ending = `"}}}`
	if err := writeUpTo(out, entryOf(x), ending); err != nil {
		return err
	}
	for rest := x.Body; rest != ""; {
		piece := firstPiece(rest)
		rest = rest[len(piece):]
		quoted, _ := jsontext.AppendQuote(out.AvailableBuffer(), piece) // it mends invalid UTF-8
		unquoted := quoted[1 : len(quoted)-1]
		_, _ = out.Write(unquoted)
	}
	_, _ = out.WriteString(ending)
	return nil
}

// firstPiece returns about 4 KiB from the start of a text, and never splits a character.
func firstPiece(text string) string {
	const pieceSize = 4 << 10
	end := min(pieceSize, len(text))
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	return text[:end]
}

// entryOf converts an exchange, all but its reply's text.
func entryOf(x *Exchange) harEntry {
	elapsed := float64(x.Elapsed.Microseconds()) / 1000
	entry := harEntry{
		Started:  x.Started.UTC().Format(harTime),
		Time:     elapsed,
		Timings:  harTimings{Wait: elapsed},
		Role:     x.Role,
		Failure:  x.Failure,
		Withheld: x.Withheld,
		Reduced:  x.Reduced,
		Request: harRequest{
			Method:     x.Method,
			URL:        x.URL,
			harMessage: messageEntry(x.Proto, x.RequestHeader, x.RequestBody),
		},
		Response: harReply{
			Status:      x.Status,
			StatusText:  http.StatusText(x.Status),
			harMessage:  messageEntry(x.Proto, x.Header, x.Body),
			RedirectURL: x.Header.Get("Location"),
			Content:     harContent{Size: len(x.Body), harBody: harBody{MimeType: x.Header.Get("Content-Type")}},
		},
	}
	if x.RequestBody != "" {
		entry.Request.PostData = &harBody{MimeType: x.RequestHeader.Get("Content-Type"), Text: x.RequestBody}
	}
	return entry
}

func messageEntry(proto string, header http.Header, body string) harMessage {
	message := harMessage{HTTPVersion: cmp.Or(proto, "HTTP/1.1"), HeadersSize: -1, BodySize: len(body)}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			message.Headers = append(message.Headers, harPair{Name: name, Value: value})
		}
	}
	return message
}
