package ui

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

const filesField = "files"

// dropped is a file that has been read: a sheet's lines, or a saved result.
type dropped struct {
	lines   []plandir.Line
	result  *scored.Result
	archive []byte // if the result came in an exhibit
}

// openFiles adds sheets, evidence and exhibits to the plan. If any cannot be read, none is added.
func (s *Server) openFiles(w http.ResponseWriter, r *http.Request) error {
	s.opening.Lock()
	defer s.opening.Unlock()
	uploads, err := readUploads(w, r, maxUploadBytes)
	if err != nil {
		return mistakeIn(filesField, err)
	}
	added := &addition{}
	var lines []plandir.Line
	var results []dropped
	for _, file := range uploads {
		read, err := s.readDropped(added, file.data)
		if err != nil {
			return wrong(filesField, "cannot open %s: %s", file.name, err)
		}
		lines = append(lines, read.lines...)
		if read.result != nil {
			results = append(results, read)
		}
	}
	page, err := s.addDropped(added, lines, results)
	if err != nil {
		return mistakeIn(filesField, err)
	}
	if len(uploads) > 1 || len(added.notes) > 0 {
		page = "/"
	}
	return goTo(w, r, page)
}

// addDropped returns the page for the last of what it added.
func (s *Server) addDropped(added *addition, lines []plandir.Line, results []dropped) (page string, err error) {
	if err := s.addLines(added, lines, ""); err != nil {
		return "", err
	}
	page = added.page()
	for _, file := range results {
		page, err = s.addResult(file)
		if err != nil {
			return "", err
		}
	}
	return page, s.start(order{lines: added.lines, request: s.Defaults})
}

func (s *Server) readDropped(added *addition, data []byte) (dropped, error) {
	if _, err := answers.Parse(string(data[:min(len(data), answers.MaxBytes)])); err == nil {
		return dropped{}, errors.New("it is an answers file; open its seller, and load it under Call")
	}
	if evidence.IsHAR(data) {
		result, err := saved.Score(bytes.NewReader(data))
		return dropped{result: &result}, err
	}
	if exhibit.IsArchive(data) {
		archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		if archive == nil { // nothing then says whether it was a workbook or an exhibit
			return dropped{}, errors.New("it was cut short, or is damaged; download or copy it again")
		}
		if !slices.ContainsFunc(archive.File, marksOfficeFile) {
			return readExhibit(data)
		}
	}
	lines, err := s.readSheet(added, data)
	return dropped{lines: lines}, err
}

// marksOfficeFile is true of a member that every file of Excel's, OpenDocument's or Numbers' has.
// They are ZIP files, as an exhibit is.
func marksOfficeFile(member *zip.File) bool {
	return slices.Contains([]string{"[Content_Types].xml", "mimetype", "Index/Document.iwa"}, member.Name)
}

// readExhibit refuses an exhibit with no evidence to rely on. One whose documents only
// disagree with its evidence is opened, under a warning.
func readExhibit(data []byte) (dropped, error) {
	v, err := exhibit.Verify(bytes.NewReader(data), "")
	if err != nil {
		return dropped{}, err
	}
	if len(v.Faults) > 0 || v.Card == nil {
		notice := v.Notice(reader)
		return dropped{}, errors.New(strings.Join(slices.Concat([]string{notice.Headline}, notice.Problems), " "))
	}
	result, err := saved.Score(bytes.NewReader(data))
	result.Parties = v.Parties
	return dropped{result: &result, archive: data}, err
}

// addResult gives a saved result to its seller's line, or to a new one. It replaces no
// answers, and no later evidence. It returns the page that shows the result.
func (s *Server) addResult(file dropped) (string, error) {
	l, err := s.lineFor(file.result)
	if err != nil {
		return "", err
	}
	written, err := l.answersFile()
	if err == nil && written.text == "" && file.result.Options.Answers != "" {
		_, err = written.replace(file.result.Options.Answers)
	}
	seen := file.result.Card.ObservedAt
	if err == nil && (l.Card == nil || seen.After(l.Card.ObservedAt)) {
		err = l.plan.AddEvidence(l.seller, file.result.Record)
	}
	if err != nil || file.archive == nil {
		return l.Path(), err
	}
	page, err := l.saveExhibit(file.archive, seen)
	if err != nil {
		return "", err
	}
	l, err = s.loadLine(l.ID)
	if err != nil {
		return "", err
	}
	if match := l.matchingExhibit(); match != nil && match.Link == page {
		return l.Path(), nil
	}
	return page, nil
}

// lineFor finds or adds the line that a saved result belongs to.
func (s *Server) lineFor(result *scored.Result) (*line, error) {
	loaded, err := s.load()
	if err != nil {
		return nil, err
	}
	for _, seller := range loaded.Sellers {
		asked := result.Record.Subject
		sameQuestion := seller.Brand == asked.Identity.Brand && seller.Buy.Brief == asked.Brief
		if !sameQuestion || !seller.Identity().Or(result.Card.Seller()).Compare(result.Card.Seller()).Agrees() {
			continue
		}
		l, err := s.loadLine(seller.LineIDs[0])
		if err != nil || l.isSellerOf(result) {
			return l, err
		}
	}
	return s.addLineFor(result)
}

// isSellerOf reports whether a result from the line's address is of the line's seller. Credentials
// alone may tell two sellers apart and are not saved, so then it must be one of the line's own checks.
func (l *line) isSellerOf(result *scored.Result) bool {
	theirs := result.Card.Seller()
	ours := l.seller.Identity()
	if l.Card != nil {
		ours = l.Card.Seller()
	}
	switch {
	case !ours.Compare(theirs).Agrees():
		return false
	case result.Card.SeenAs.Anonymous:
		return !hasCredentials(l.seller.Auth)
	case theirs.Tenant != "" || theirs.Account != "":
		return true
	}
	return l.hasCheck(result.Record)
}

// hasCheck knows a check by when it began, since an exhibit's copy of the evidence may lack some of it.
func (l *line) hasCheck(record *evidence.Record) bool {
	latest, err := l.record()
	if err != nil {
		return false
	}
	kept, _ := l.savedFiles()
	return beganTogether(latest, record) || slices.ContainsFunc(kept.Earlier(), func(path string) bool {
		earlier, err := files.Read(path, evidence.ReadHAR)
		return err == nil && beganTogether(earlier, record)
	})
}

func beganTogether(a, b *evidence.Record) bool {
	return len(a.Exchanges) > 0 && len(b.Exchanges) > 0 && a.Exchanges[0].Started.Equal(b.Exchanges[0].Started)
}

func (s *Server) addLineFor(result *scored.Result) (*line, error) {
	cells := cellsFor(result)
	if problem := discovery.ReadCells([]discovery.Cells{cells}).Lines[0].Problem; problem != nil {
		return nil, wording.Errorf("its seller cannot go into a plan: %s", problem.Cause)
	}
	var id string
	err := s.updatePlan(func(m *plandir.Manifest) {
		budget := result.Options.Budget
		if len(m.Lines) == 0 && budget != nil && m.UnnoticedDays == nil {
			m.UnnoticedDays = &budget.UnnoticedDays
		}
		id = m.AddLine(cells)
		m.Line(id).Parties = result.Parties
		if !result.Card.SeenAs.Anonymous && !strings.Contains(cells[urlColumn], redact.Redacted) {
			setCredentials(cells, auth.Spec{Token: ownSecret("TOKEN", id)}) // so that it is not checked without any
		}
	})
	if err != nil {
		return nil, err
	}
	return s.loadLine(id)
}

// cellsFor returns the line that would check a saved seller again, for the same buy.
func cellsFor(result *scored.Result) discovery.Cells {
	subject := result.Record.Subject
	read := discovery.Listing{
		URL:        cmp.Or(subject.Target, result.Card.Target),
		Name:       result.Parties.Seller,
		Governance: subject.Governance,
		Tenant:     subject.Identity.Tenant,
		Brand:      subject.Identity.Brand,
		Operator:   subject.Identity.Operator,
		Account:    subject.Identity.Account,
		Buy:        discovery.Buy{Products: result.Options.Products, Brief: subject.Brief},
	}
	if budget := result.Options.Budget; budget != nil {
		read.Buy.Budget.Decimal, read.Buy.Budget.Valid = terms.ParseNumber(budget.Amount)
		read.Buy.Currency = budget.Currency
		read.Buy.FlightDays = budget.FlightDays
		if budget.ElapsedDays > 0 {
			read.Buy.Start = result.Card.ObservedAt.UTC().Truncate(typed.Day).AddDate(0, 0, -budget.ElapsedDays)
		}
	}
	return discovery.CellsOf(discovery.PlanLine{Listing: read})
}
