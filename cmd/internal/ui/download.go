package ui

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/report"
)

// document is something that can be downloaded for a seller.
type document struct {
	Kind, Title, About string
	Scored             bool // it follows from the answers, so it waits until they have no mistakes
	mediaType          string
}

var documents = []document{
	{"scorecard.pdf", "The PDF", "The scorecard, for a colleague or a contract. Its first page stands alone.", true, "application/pdf"},
	{"exhibit.zip", "The exhibit", "The scorecard with its evidence and your answers. Anyone can check it with rungcheck verify, and this page opens it again.", true, "application/zip"},
	{"answers.yaml", "The answers file", "What you typed on the call, to load another day.", false, "application/yaml"},
	{"note.txt", "The note to the seller", "What to ask for, ready to paste into an email. It gives away no rung, budget or plan.", true, "text/plain; charset=utf-8"},
	{"evidence.har", "The evidence", "Every request and reply, without secrets, for the seller's engineers.", false, "application/json"},
}

// Documents lists what can be downloaded.
func (sellerPage) Documents() []document { return documents }

// EvidenceHoldsPlans reports whether evidence from a file was saved with a budget or answers in it.
func (p sellerPage) EvidenceHoldsPlans() bool {
	recorded := p.result.Record.Options
	return recorded.Budget != nil || recorded.Answers != ""
}

func showDownloads(w http.ResponseWriter, _ *http.Request, s *seller) {
	render(w, http.StatusOK, "downloads", s.frame("Download", 4), s.page())
}

func (s *Server) download(w http.ResponseWriter, r *http.Request, found *seller) {
	i := slices.IndexFunc(documents, func(d document) bool { return d.Kind == r.PathValue("kind") })
	if i < 0 {
		showGone(w, r)
		return
	}
	d, page := documents[i], found.page()
	if d.Scored && len(page.Mistakes) > 0 {
		render(w, http.StatusConflict, "downloads", found.frame("Download", 4), page)
		return
	}
	send(w, fileName(page.card.Target, page.card.ObservedAt, d.Kind), d.mediaType, func(out io.Writer) error {
		found.mu.Lock()
		defer found.mu.Unlock()
		switch d.Kind {
		case "exhibit.zip":
			return exhibit.Write(out, page.result, s.Font)
		case "evidence.har":
			return page.result.Record.WriteHAR(out)
		case "answers.yaml":
			_, err := io.WriteString(out, page.file)
			return err
		}
		format, err := report.ChooseFormat(map[string]string{"note.txt": "email"}[d.Kind], d.Kind)
		if err != nil {
			return err
		}
		return format.Write(out, page.result.Card, report.Options{Font: s.Font})
	})
}

func (s *Server) downloadComparison(w http.ResponseWriter, r *http.Request, found *run) {
	kind, page := r.PathValue("kind"), compare(found)
	mediaType := map[string]string{"comparison.pdf": "application/pdf", "comparison.csv": "text/csv; charset=utf-8"}[kind]
	format, err := report.ChooseFormat("", kind)
	if err != nil || mediaType == "" || !found.finished() || len(page.Ranked) == 0 {
		showGone(w, r)
		return
	}
	if i := slices.IndexFunc(page.Ranked, func(p sellerPage) bool { return len(p.Mistakes) > 0 }); i >= 0 {
		render(w, http.StatusConflict, "downloads", page.Ranked[i].Seller.frame("Download", 4), page.Ranked[i])
		return
	}
	send(w, fileName("", found.Started, kind), mediaType, func(out io.Writer) error {
		return format.WriteComparison(out, page.cards(), report.Options{Font: s.Font})
	})
}

// send writes the whole file first, so that a failure cannot look like a download.
func send(w http.ResponseWriter, name, mediaType string, write func(io.Writer) error) {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		http.Error(w, "The file could not be made. "+sentence(err.Error()), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(w)
}

// fileName names a download by the seller's host and the day, in characters that every system allows.
func fileName(address string, day time.Time, kind string) string {
	var host string
	if u, err := url.Parse(address); err == nil && len(u.Hostname()) <= 100 {
		host = strings.ToLower(u.Hostname())
	}
	host = strings.Map(func(r rune) rune {
		if strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.", r) {
			return r
		}
		return '-'
	}, host)
	return cmp.Or(strings.Trim(host, ".-"), "rungcheck") + "-" + day.UTC().Format(time.DateOnly) + "-" + kind
}
