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
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

func (r *Record) encode(w io.Writer) error {
	out := bufio.NewWriterSize(w, 32<<10)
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
	if err := open(harLog{Version: "1.2", Creator: harCreator{"rungcheck", ToolVersion()}, Rungcheck: extras}, "]}"); err != nil {
		return err
	}
	var quoted []byte
	for i, x := range r.Exchanges {
		if i > 0 {
			_ = out.WriteByte(',')
		}
		_ = out.WriteByte('\n')
		if err := open(entryOf(x), `"}}}`); err != nil {
			return err
		}
		for body := x.Body; body != ""; {
			n := min(len(body), 8<<10)
			for n < len(body) && !utf8.RuneStart(body[n]) {
				n++
			}
			quoted, _ = jsontext.AppendQuote(quoted[:0], body[:n])
			_, _ = out.Write(quoted[1 : len(quoted)-1])
			body = body[n:]
		}
		_, _ = out.WriteString(`"}}}`)
	}
	_, _ = out.WriteString("\n]}}\n")
	return out.Flush() // it reports any earlier failure too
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
