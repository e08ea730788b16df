package ui

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// document is something that can be downloaded.
type document struct {
	File  string // the end of its name, whose extension says its format
	Title string
	About string
	// Scored says that it follows from the answers, and so waits until they have no mistakes.
	Scored bool
	// ForSeller says that it is sent to the seller, and so is not called by the plan's name for it.
	ForSeller bool
}

const (
	scheduleFile = "schedule.pdf"
	noteFile     = "note.txt"
	answersName  = "answers.yaml"
	evidenceFile = "evidence.har"
	liveBuysFile = "live-buys"
	syncFile     = "sync-plans.json"
)

func lineDocuments() []document {
	return []document{
		{
			File: "scorecard.pdf", Title: "The scorecard", Scored: true,
			About: "For a colleague. Its first page stands alone. It shows your budget.",
		},
		{
			File: noteFile, Title: "The note to the seller", Scored: true, ForSeller: true,
			About: "What to ask for, ready to paste into an email. It gives away no budget.",
		},
		{File: answersName, Title: "The answers", About: "What you typed on the call, to load into another plan."},
		{
			File: evidenceFile, Title: "The evidence", ForSeller: true,
			About: "Every request and reply, without secrets, for the seller's engineers.",
		},
	}
}

func planDocuments() []document {
	return []document{
		{File: "plan.pdf", Title: "PDF"},
		{File: "plan.xlsx", Title: "Workbook"},
		{File: "plan.csv", Title: "CSV"},
		{File: "plan.html", Title: "Web page"},
		{File: "plan.md", Title: "Markdown"},
		{File: "plan.json", Title: "JSON"},
		{File: syncFile, Title: "Draft for your governance agent"},
	}
}

func comparisonDocuments() []document {
	return []document{{File: "comparison.pdf", Title: "PDF"}, {File: "comparison.csv", Title: "CSV"}}
}

// unlistedDocuments are a line's that other parts of the page link to.
func unlistedDocuments() []document {
	return []document{
		{File: scheduleFile, Scored: true, ForSeller: true},
		{File: liveBuysFile + ".pdf"},
		{File: liveBuysFile + ".csv"},
	}
}

func requestedDocument(r *http.Request, among []document) (document, error) {
	i := slices.IndexFunc(among, func(d document) bool { return d.File == r.PathValue("name") })
	if i < 0 {
		return document{}, errGone
	}
	return among[i], nil
}

// downloadsPage is a line's documents.
type downloadsPage struct {
	*callPage
	Exhibit   *verification
	Documents []document
	Parties   []control
	Revision  string
}

func showDownloads(w http.ResponseWriter, r *http.Request, l *line) error {
	f := l.frame("Documents", "/files")
	if l.Card == nil {
		return show(w, r, "unchecked", f, l)
	}
	answers, err := l.callPage()
	if err != nil {
		return err
	}
	parties := l.Stored.Parties
	return show(w, r, "downloads", f, downloadsPage{
		callPage:  answers,
		Exhibit:   l.matchingExhibit(),
		Documents: lineDocuments(),
		Revision:  partiesRevision(&l.Stored),
		Parties: []control{
			{Name: "buyer", Label: "Buyer", Value: parties.Buyer, Example: "as the contract names it"},
			{Name: "seller_name", Label: "Seller", Value: parties.Seller, Example: "as the contract names it"},
			{Name: "reference", Label: "Reference", Value: parties.Reference, Example: "such as the order's number"},
		},
	})
}

// checkAnswers fails if the line's answers have a mistake.
func (l *line) checkAnswers() error {
	page, err := l.callPage()
	if err == nil && page.Waits() {
		err = errors.New("that document follows from the answers, which must be corrected first, under Call")
	}
	return err
}

func (s *Server) downloadForLine(w http.ResponseWriter, r *http.Request, l *line) error {
	wanted, err := requestedDocument(r, append(lineDocuments(), unlistedDocuments()...))
	if err != nil {
		return err
	}
	record, err := l.record()
	if err == nil && wanted.Scored {
		err = l.checkAnswers()
	}
	if err != nil {
		return err
	}
	write := func(out io.Writer) error { return s.writeForLine(out, r, l) }
	if wanted.File == evidenceFile {
		write = withoutBuyersFigures(record).WriteHAR
	}
	owner := l.Name
	if wanted.ForSeller {
		owner = l.publicName()
	}
	return send(w, fileName(owner, dated(l.Card.ObservedAt, wanted.File)), write)
}

// publicName is one that the seller may see: the contract's for it, or else its host and any tenant.
func (l *line) publicName() string {
	if l.Stored.Parties.Seller != "" {
		return l.Stored.Parties.Seller
	}
	address, err := url.Parse(l.seller.URL)
	if err != nil {
		return ""
	}
	return address.Hostname() + " " + l.seller.Tenant
}

// withoutBuyersFigures takes out the budget and the answers that evidence may have come with when it was dropped.
func withoutBuyersFigures(record *evidence.Record) *evidence.Record {
	options := record.Options
	if options.Budget == nil && options.Answers == "" {
		return record
	}
	options.Budget = nil
	options.Answers = ""
	options.StoredAnswers = ""
	record = new(*record)
	record.SetOptions(options)
	return record
}

// documentOptions are for what is downloaded.
func (s *Server) documentOptions() report.Options {
	return report.Options{Font: s.Font, Reader: documentReader, DocumentReader: documentReader}
}

func (s *Server) writeForLine(out io.Writer, r *http.Request, l *line) error {
	file := r.PathValue("name")
	if file == answersName {
		return l.writeAnswersFile(out)
	}
	formatName := ""
	if file == noteFile {
		formatName = "email"
	}
	format, err := report.ChooseFormat(formatName, file)
	if err != nil {
		return err
	}
	options := s.documentOptions()
	switch {
	case file == scheduleFile:
		result, err := l.result(r)
		if err != nil {
			return err
		}
		return exhibit.WriteSchedule(out, result, format, report.Options{Font: s.Font}) // as in its exhibit
	case !strings.HasPrefix(file, liveBuysFile):
		return format.Write(out, l.namedCard(), options)
	case l.Live == nil:
		return errors.New("the last check read no live buys")
	}
	return format.WriteBuys(out, l.Live, options)
}

// writeAnswersFile writes the answers as they are saved or, with none, a file to fill in.
func (l *line) writeAnswersFile(out io.Writer) error {
	written, err := l.answersFile()
	if err != nil {
		return err
	}
	blank := report.AnswersFile(l.marked(rungs.OpenAnswers(l.Card)), l.namedCard(), report.Options{})
	_, err = io.WriteString(out, cmp.Or(redact.URLsIn(written.text), blank))
	return err
}

func (s *Server) downloadForPlan(w http.ResponseWriter, r *http.Request) error {
	wanted, err := requestedDocument(r, append(planDocuments(), comparisonDocuments()...))
	if err != nil {
		return err
	}
	page, err := s.loadPlan()
	if err != nil {
		return err
	}
	if len(page.Rows) == 0 {
		return errors.New("the plan has no sellers yet")
	}
	name := fileName(page.Title, dated(time.Now(), wanted.File))
	return send(w, name, func(out io.Writer) error { return s.writeForPlan(out, wanted, page) })
}

func (s *Server) writeForPlan(out io.Writer, wanted document, page *planPage) error {
	format, err := report.ChoosePlanFormat("", wanted.File)
	if err != nil {
		return err
	}
	options := s.documentOptions()
	assessed := report.Plan{Assessment: page.Assessment}
	switch {
	case slices.Contains(comparisonDocuments(), wanted):
		return format.WriteComparison(out, page.cards(), options)
	case wanted.File != syncFile:
		return format.WritePlan(out, assessed, options)
	}
	assessed.Draft = plan.NewDraft(page.Assessment, plan.Asked{})
	return report.WriteSyncPlans(out, assessed, rand.Text())
}

var mediaTypes = map[string]string{
	".pdf":  "application/pdf",
	".zip":  "application/zip",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	".csv":  "text/csv; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
}

// send writes the whole file first, so that a failure cannot look like a download.
func send(w http.ResponseWriter, name string, write func(io.Writer) error) error {
	var file bytes.Buffer
	if err := write(&file); err != nil {
		return wording.Errorf("the file could not be made: %s", err)
	}
	w.Header().Set("Content-Type", cmp.Or(mediaTypes[path.Ext(name)], "application/octet-stream"))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = file.WriteTo(w)
	return nil
}

func dated(day time.Time, file string) string { return day.UTC().Format(time.DateOnly) + "-" + file }

const maxOwnerBytes = 60

// fileName starts a download's name with that of its seller or its plan, in characters that every system allows.
func fileName(owner, file string) string {
	words := strings.FieldsFunc(strings.ToLower(wording.Clip(owner, maxOwnerBytes)), func(char rune) bool {
		return !unicode.In(char, unicode.Letter, unicode.Digit)
	})
	return cmp.Or(strings.Join(words, "-"), "rungcheck") + "-" + file
}
