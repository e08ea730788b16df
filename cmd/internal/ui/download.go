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
	Kind      string // the end of its file's name
	Title     string
	About     string
	Scored    bool // it follows from the answers, so it waits until they have no mistakes
	mediaType string
	format    string // the report's, if the kind's extension does not say
}

const (
	exhibitKind  = "exhibit.zip"
	answersKind  = "answers.yaml"
	evidenceKind = "evidence.har"
)

var documents = []document{
	{
		Kind: "scorecard.pdf", Title: "The PDF", Scored: true, mediaType: "application/pdf",
		About: "The scorecard, for a colleague or a contract. Its first page stands alone.",
	},
	{
		Kind: exhibitKind, Title: "The exhibit", Scored: true, mediaType: "application/zip",
		About: "A schedule to sign, with its evidence. It holds the written terms, but not your plan or notes.",
	},
	{
		Kind: answersKind, Title: "The answers file", mediaType: "application/yaml",
		About: "What you typed on the call, to load another day.",
	},
	{
		Kind: "note.txt", Title: "The note to the seller", Scored: true, mediaType: "text/plain; charset=utf-8",
		format: "email",
		About:  "What to ask for, ready to paste into an email. It gives away no budget or plan.",
	},
	{
		Kind: evidenceKind, Title: "The evidence", mediaType: "application/json",
		About: "Every request and reply, without secrets, for the seller's engineers.",
	},
}

// Documents lists what can be downloaded.
func (sellerPage) Documents() []document { return documents }

// EvidenceHoldsPlans reports whether evidence from a file was saved with a budget or answers in it.
func (p sellerPage) EvidenceHoldsPlans() bool {
	recorded := p.Seller.original.Record.Options
	return recorded.Budget != nil || recorded.Answers != ""
}

func showDownloads(w http.ResponseWriter, _ *http.Request, s *seller) {
	s.page().renderDownloads(w, http.StatusOK)
}

func (p sellerPage) renderDownloads(w http.ResponseWriter, status int) {
	render(w, status, "downloads", p.Seller.frame("Download", stepDownload), p)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request, found *seller) {
	index := slices.IndexFunc(documents, func(d document) bool { return d.Kind == r.PathValue("kind") })
	if index < 0 {
		showGone(w, r)
		return
	}
	wanted := documents[index]
	page := found.page()
	if wanted.Scored && len(page.Mistakes) > 0 {
		page.renderDownloads(w, http.StatusConflict)
		return
	}
	name := fileName(page.card.Target, page.card.ObservedAt, wanted.Kind)
	send(w, name, wanted.mediaType, func(out io.Writer) error { return s.writeDocument(out, wanted, page) })
}

func (s *Server) writeDocument(out io.Writer, wanted document, page sellerPage) error {
	found := page.Seller
	found.mu.Lock()
	defer found.mu.Unlock()
	switch wanted.Kind {
	case evidenceKind:
		return found.original.Record.WriteHAR(out)
	case answersKind:
		_, err := io.WriteString(out, found.answersText(page.assessment))
		return err
	case exhibitKind:
		result, err := found.forExhibit(page.assessment)
		if err != nil {
			return err
		}
		result.Parties = found.original.Parties
		_, err = exhibit.Write(out, result, report.Options{Font: s.Font})
		return err
	}
	format, err := report.ChooseFormat(wanted.format, wanted.Kind)
	if err != nil {
		return err
	}
	return format.Write(out, page.card, report.Options{Font: s.Font})
}

var comparisonTypes = map[string]string{
	"comparison.pdf": "application/pdf",
	"comparison.csv": "text/csv; charset=utf-8",
}

func (s *Server) downloadComparison(w http.ResponseWriter, r *http.Request, found *run) {
	kind := r.PathValue("kind")
	page := compare(found)
	format, err := report.ChooseFormat("", kind)
	if err != nil || comparisonTypes[kind] == "" || !found.finished() || len(page.Ranked) == 0 {
		showGone(w, r)
		return
	}
	for _, ranked := range page.Ranked {
		if len(ranked.Mistakes) > 0 {
			ranked.renderDownloads(w, http.StatusConflict)
			return
		}
	}
	send(w, fileName("", found.Started, kind), comparisonTypes[kind], func(out io.Writer) error {
		return format.WriteComparison(out, page.cards(), report.Options{Font: s.Font})
	})
}

// send writes the whole file first, so that a failure cannot look like a download.
func send(w http.ResponseWriter, name, mediaType string, write func(io.Writer) error) {
	var file bytes.Buffer
	err := write(&file)
	if err != nil {
		http.Error(w, "The file could not be made. "+explain(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(w)
}

const maxHostInName = 100

// fileName names a download by the seller's host and the day, in characters that every system allows.
func fileName(address string, day time.Time, kind string) string {
	var host string
	u, err := url.Parse(address)
	if err == nil && len(u.Hostname()) <= maxHostInName {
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
