package ui

import (
	"bytes"
	"errors"
	"net/http"
	"strings"

	"rungcheck/report"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// maxFormBytes leaves room for the largest answers file, encoded as a form.
const maxFormBytes = 4 * answers.MaxBytes

// stampHeader carries Server.stamp. The script sends it back when it asks whether a page has changed.
const stampHeader = "Rungcheck-Stamp"

// handler answers a request, or returns why not in words that can be shown.
type handler func(http.ResponseWriter, *http.Request) error

var errGone = errors.New("that page is not here. Its seller may have been taken out of the plan")

// mistake is what is wrong with one control of a form.
type mistake struct {
	field  string // the control's name
	line   int    // of its text, from 1, if the mistake is in one line
	clause wording.Message
}

func (m *mistake) Error() string { return m.clause.String() }

// Message returns the mistake for any reader.
func (m *mistake) Message() wording.Message { return m.clause }

func wrong(field, format string, values ...any) error {
	return &mistake{field: field, clause: wording.Say(format, values...)}
}

// mistakeIn pins an error, if there is one, on a control.
func mistakeIn(field string, err error) error {
	if err == nil {
		return nil
	}
	return &mistake{field: field, clause: wording.Of(err)}
}

// outcome is what the script is told of a form that it sent.
type outcome struct {
	Location string `json:"location,omitzero"` // the page to go to, relative to the form's action
	Revision string `json:"revision,omitzero"` // of what was saved
	Message  string `json:"message,omitzero"`  // why nothing was
	Field    string `json:"field,omitzero"`
	Line     int    `json:"line,omitzero"`
}

// serve does what every request needs before its handler, and reports the handler's failure.
func (s *Server) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/assets/") {
			stamp := s.stamp()
			if r.Header.Get(stampHeader) == stamp {
				w.WriteHeader(http.StatusNoContent)
				return
			}
			w.Header().Set(stampHeader, stamp)
		}
		err := readForm(w, r)
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			refuse(w, r, err)
		}
	}
}

// readForm reads a form that has no files.
func readForm(w http.ResponseWriter, r *http.Request) error {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		return nil
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	if r.ParseForm() != nil {
		return errUnreadForm
	}
	return nil
}

// readMultipartForm reads a form that may have small files. They stay in memory.
func readMultipartForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	err := r.ParseMultipartForm(maxFormBytes)
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return errUnreadForm
	}
	return nil
}

var errUnreadForm = errors.New("the form could not be read, or holds more than 4 MiB. " +
	"Shorten its longest text; what was saved earlier is kept")

// posted returns a control's text, without the spaces around it.
func posted(r *http.Request, name string) string { return tidy(r.PostForm.Get(name)) }

func tidy(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusUnprocessableEntity
	switch {
	case errors.Is(err, errGone):
		status = http.StatusNotFound
	case errors.Is(err, errStale):
		status = http.StatusConflict
	}
	refusal := outcome{Message: explain(err)}
	if m, isMistake := errors.AsType[*mistake](err); isMistake {
		refusal.Field = m.field
		refusal.Line = m.line
	}
	if fromScript(r) {
		reply(w, status, refusal)
		return
	}
	render(w, r, status, "refusal", frame{Title: "That did not work"}, refusal)
}

// fromScript reports whether the page's script sent a request, and wants JSON back.
func fromScript(r *http.Request) bool { return r.Header.Get("Accept") == "application/json" }

func reply[T any](w http.ResponseWriter, status int, value T) {
	var body bytes.Buffer
	_ = report.WriteJSONLine(&body, value) // only the writer can fail
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w)
}

// savedAs answers a form that is saved as it is typed. Without the script, its page is loaded again.
func savedAs(w http.ResponseWriter, r *http.Request, revision, page string) error {
	if !fromScript(r) {
		return goTo(w, r, page)
	}
	reply(w, http.StatusOK, outcome{Revision: revision})
	return nil
}
