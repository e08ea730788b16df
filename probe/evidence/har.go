package evidence

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/version"
)

// FormatVersion is the version of our additions to HAR 1.2.
const FormatVersion = 1

// harLog and the types below it are HAR 1.2. Members that start with an
// underscore are our additions, as that format provides.
type harLog struct {
	Version   string     `json:"version"`
	Creator   harCreator `json:"creator"`
	Rungcheck *harExtras `json:"_rungcheck,omitzero"`
	Entries   []harEntry `json:"entries"`
}

type harCreator struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type harExtras struct {
	FormatVersion int `json:"format_version"`
	Subject
	Options Options `json:"options"`
}

type harEntry struct {
	Started  string     `json:"startedDateTime"`
	Time     float64    `json:"time"`
	Role     Role       `json:"_role,omitzero"`
	Failure  *Failure   `json:"_failure,omitzero"`
	Withheld *Withheld  `json:"_withheld,omitzero"`
	Cache    struct{}   `json:"cache"`
	Timings  harTimings `json:"timings"`
	Request  harRequest `json:"request"`
	Response harReply   `json:"response"`
}

type harTimings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type harMessage struct {
	HTTPVersion string     `json:"httpVersion"`
	Cookies     []struct{} `json:"cookies"`
	Headers     []harPair  `json:"headers"`
	HeadersSize int        `json:"headersSize"`
	BodySize    int        `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harMessage
	QueryString []harPair `json:"queryString"`
	PostData    *harBody  `json:"postData,omitzero"`
}

type harReply struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harMessage
	RedirectURL string     `json:"redirectURL"`
	Content     harContent `json:"content"`
}

type harContent struct {
	Size     int    `json:"size"`
	Encoding string `json:"encoding,omitzero"`
	harBody
}

type harBody struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

const harTime = "2006-01-02T15:04:05.000Z07:00"

// WriteHAR writes the record as HAR 1.2, one exchange a line. A record that was
// read from a file of ours is written back byte for byte.
func (r *Record) WriteHAR(w io.Writer) error {
	if r.file != nil {
		_, err := w.Write(r.file)
		return err
	}
	if r.digest != "" {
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

var harBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 128<<10) }}

func (r *Record) encode(w io.Writer) error {
	out := harBuffers.Get().(*bufio.Writer)
	out.Reset(w)
	defer func() {
		out.Reset(nil)
		harBuffers.Put(out)
	}()
	// open writes a value up to the opening of its last, empty member, so that a
	// large one can follow in pieces.
	open := func(value any, tail string) error {
		text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = out.Write(text[:len(text)-len(tail)])
		}
		return err
	}
	_, _ = out.WriteString(`{"log":`)
	extras := &harExtras{FormatVersion: FormatVersion, Subject: r.Subject, Options: r.Options}
	if err := open(harLog{Version: "1.2", Creator: harCreator{"rungcheck", version.Tool()}, Rungcheck: extras}, "]}"); err != nil {
		return err
	}
	for i, x := range r.Exchanges {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		if err := open(entryOf(x), `"}}}`); err != nil {
			return err
		}
		for body := x.Body; body != ""; body = body[min(len(body), escapeChunk):] {
			_, _ = out.Write(escape(out.AvailableBuffer(), body[:min(len(body), escapeChunk)]))
		}
		_, _ = out.WriteString(`"}}}`)
	}
	_, _ = out.WriteString("\n]}}\n")
	return out.Flush() // it reports any earlier failure too
}

const escapeChunk = 4 << 10

var needsBackslash = [256]uint8{'"': 1, '\\': 1}

// escape writes valid UTF-8 into a buffer as the inside of a JSON string. A reply is
// JSON itself, so dense with quotes that the library's escaping was the largest cost
// of a sweep; this loop does not branch on them.
func escape(buffer []byte, text string) []byte {
	buffer = slices.Grow(buffer, len(`\u0000`)*len(text))
	buffer, n := buffer[:cap(buffer)], 0
	for i := range len(text) {
		b := text[i]
		if b < ' ' {
			var scratch [8]byte
			quoted, _ := jsontext.AppendQuote(scratch[:0], text[i:i+1])
			n += copy(buffer[n:], quoted[1:len(quoted)-1])
			continue
		}
		buffer[n] = '\\'
		n += int(needsBackslash[b])
		buffer[n] = b
		n++
	}
	return buffer[:n]
}

// entryOf converts an exchange, all but its reply's text.
func entryOf(x *Exchange) harEntry {
	elapsed := float64(x.Elapsed.Microseconds()) / 1000
	message := func(header http.Header, body string) harMessage {
		m := harMessage{HTTPVersion: cmp.Or(x.Proto, "HTTP/1.1"), HeadersSize: -1, BodySize: len(body)}
		for _, name := range slices.Sorted(maps.Keys(header)) {
			for _, value := range header[name] {
				m.Headers = append(m.Headers, harPair{name, value})
			}
		}
		return m
	}
	entry := harEntry{
		Started: x.Started.UTC().Format(harTime), Time: elapsed, Timings: harTimings{Wait: elapsed},
		Role: x.Role, Failure: x.Failure, Withheld: x.Withheld,
		Request: harRequest{Method: x.Method, URL: x.URL, harMessage: message(x.RequestHeader, x.RequestBody)},
		Response: harReply{
			Status: x.Status, StatusText: http.StatusText(x.Status), harMessage: message(x.Header, x.Body),
			RedirectURL: x.Header.Get("Location"),
			Content:     harContent{Size: len(x.Body), harBody: harBody{MimeType: x.Header.Get("Content-Type")}},
		},
	}
	if x.RequestBody != "" {
		entry.Request.PostData = &harBody{MimeType: x.RequestHeader.Get("Content-Type"), Text: x.RequestBody}
	}
	return entry
}
