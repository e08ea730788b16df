package ui

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"slices"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/plaintext"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// answersFile is a seller's answers as they are on disk.
type answersFile struct {
	line  *line
	named string // the file that the plan names for them, if they are not in the seller's folder
	text  string // empty if there are none
}

func (l *line) answersFile() (answersFile, error) {
	written := answersFile{line: l}
	kept, err := l.savedFiles()
	if kept != nil {
		written.text, err = kept.Answers()
	}
	if err != nil || written.text != "" || l.seller.Answers == "" {
		return written, err
	}
	written.named = l.seller.Path(l.seller.Answers)
	written.text, err = files.Read(written.named, readAnswersText)
	return written, err
}

func readAnswersText(r io.Reader) (string, error) { return plaintext.Read(r, answers.MaxBytes) }

func (a answersFile) revision() string { return revisionOf(a.text) }

// Why a file of answers cannot be shown in the form.
var (
	errUnreadAnswers = errors.New("the file of this seller's answers was edited by hand, and part of it cannot be read")
	errOthersAnswers = errors.New("the answers here were taken for another address, tenant or account")
)

// parse returns the answers. With none, they are those of the exhibit that was signed, if any.
func (a answersFile) parse() (*answers.File, error) {
	text := cmp.Or(a.text, a.line.signedAnswers())
	if text == "" {
		return &answers.File{}, nil
	}
	file, err := answers.Parse(text)
	if err != nil || !a.line.formCanHold(file) {
		return nil, errUnreadAnswers
	}
	if a.text != "" && a.line.checkOwns(file) != nil {
		return file, errOthersAnswers
	}
	return file, nil
}

func (l *line) signedAnswers() string {
	if l.Stored.Cells[signedColumn] == "" {
		return ""
	}
	signed, err := files.Read(l.seller.Path(l.Stored.Cells[signedColumn]), exhibit.Open)
	if err != nil {
		return "" // the line's own problem says why
	}
	return signed.Options.Answers
}

// checkOwns accepts answers for the address in the plan, or for the one that answered.
func (l *line) checkOwns(file *answers.File) error {
	if file.CheckSeller(l.seller.Identity().Or(l.Card.Seller()), l.Card.Target) == nil {
		return nil
	}
	return file.CheckSeller(l.Card.Seller(), l.Card.Endpoint)
}

// formCanHold reports whether the form has a place for all of a file. Its other mistakes are corrected there.
func (l *line) formCanHold(file *answers.File) bool {
	checked := answers.Check(file, answers.Context{Questions: len(l.Card.Questions)})
	isMisplaced := func(problem answers.Problem) bool {
		return problem.IsMistake() && problem.At.Key == answers.KeyNumber
	}
	return file.Unread() == nil && !slices.ContainsFunc(checked.Problems, isMisplaced)
}

// answersText writes answers under the name of the line's seller, with a blank for each open item.
func (l *line) answersText(file *answers.File) string {
	return writeAnswers(l.marked(withOpenItems(file, l.Card)))
}

// marked names the line in a file, if only credentials may tell its seller from others at its address.
func (l *line) marked(file *answers.File) *answers.File {
	if !l.Card.SeenAs.Anonymous && l.Card.Seller().Tenant == "" {
		file.SetTakenOn(answers.PlanLine{ID: l.ID, Name: l.Name})
	}
	return file
}

// writeAnswers adds no comments that follow from a scorecard, so that the text follows from the answers alone.
func writeAnswers(file *answers.File) string {
	guide := answers.Guide{Top: []string{"Answers that were typed on rungcheck's web page."}}
	return redact.URLsIn(answers.Write(file, guide))
}

func (a answersFile) isAsThePageLeftIt() bool {
	file, err := answers.Parse(a.text)
	return err == nil && writeAnswers(file) == a.text
}

// replace saves other answers, unless the file has changed since it was read. It returns the new revision.
func (a answersFile) replace(text string) (string, error) {
	if len(text) > answers.MaxBytes {
		return "", wording.Errorf("the answers come to more than %s; shorten the longest. Those saved earlier are kept",
			plaintext.Size(answers.MaxBytes))
	}
	if a.named != "" {
		return revisionOf(text), files.Write(a.named, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	kept, err := a.line.placeFiles()
	if err == nil {
		err = kept.SaveAnswers(a.text, text)
	}
	if errors.Is(err, plandir.ErrAnswersChanged) {
		err = errStale
	}
	return revisionOf(text), err
}

// keepCopy sets the present answers aside, before they are replaced by more than an edit.
func (a answersFile) keepCopy() error {
	if a.text == "" {
		return nil
	}
	_, err := a.line.setAside(a.text)
	return err
}

// setAside keeps answers among the seller's earlier files, and returns where.
func (l *line) setAside(text string) (string, error) {
	kept, err := l.placeFiles()
	if err != nil {
		return "", err
	}
	return kept.SaveNew(filepath.Join("earlier", "answers.yaml"), redact.URLsIn(text))
}

// swap puts other answers in the place of these, which are set aside.
func (a answersFile) swap(file *answers.File) error {
	err := a.keepCopy()
	if err == nil {
		_, err = a.replace(a.line.answersText(file))
	}
	return err
}

// ownerOf returns the seller that a parsed file names.
func ownerOf(file *answers.File) identity.Seller {
	head := file.Entries(answers.Head)[0]
	return identity.New(head[answers.KeySeller].Text, head[answers.KeyTenant].Text, head[answers.KeyAccount].Text)
}

func describeSeller(seller identity.Seller) wording.Message {
	parts := []wording.Message{wording.Verbatim(seller.Address)}
	if seller.Tenant != "" {
		parts = append(parts, wording.Say("tenant %s", seller.Tenant))
	}
	if seller.Account != "" {
		parts = append(parts, wording.Say("account %s", seller.Account))
	}
	return wording.Join(", ", parts...)
}

// adoptAnswers settles answers that the form cannot show: they become this seller's, or are set aside.
func adoptAnswers(w http.ResponseWriter, r *http.Request, l *line) error {
	written, err := l.callAnswers()
	if err != nil {
		return err
	}
	if written.revision() != posted(r, "revision") {
		return errStale
	}
	file, _ := written.parse()
	if file == nil || !r.PostForm.Has("adopt") {
		file = &answers.File{}
	}
	if err := written.swap(file); err != nil {
		return err
	}
	return goTo(w, r, l.Path()+"/call")
}
