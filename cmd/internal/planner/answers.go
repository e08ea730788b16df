package planner

import (
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/roster"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// InAnswersFile takes the path of an answers file, and what is wrong in it.
var InAnswersFile = &wording.Phrase{Plain: "%s: %s"}

// answersFor returns a seller's answers, if it has any that are its own, and what is wrong
// with them. Answers with a mistake are returned too: the rest of them still bind the seller.
func (p *Plan) answersFor(seller *Seller, record *evidence.Record, kept *plandir.Files) (
	text string, file *answers.File, problem wording.Message,
) {
	text, path, err := p.readAnswers(seller, kept)
	if err != nil {
		return "", nil, wording.Of(err)
	}
	if text == "" {
		return "", nil, wording.Message{}
	}
	text = redact.URLsIn(text)
	file, err = answers.Parse(text)
	if err == nil {
		err = checkOwner(file, seller, record)
	}
	if err != nil {
		return "", nil, InAnswersFile.With(path, err)
	}
	if err := rungs.CheckOptions(evidence.Options{Answers: text}); err != nil {
		return text, file, InAnswersFile.With(path, err)
	}
	return text, file, wording.Message{}
}

// readAnswers reads the file that the seller's lines name, or else the one in its folder.
func (p *Plan) readAnswers(seller *Seller, kept *plandir.Files) (text, path string, err error) {
	if kept != nil {
		path = kept.AnswersPath()
		text, err = kept.Answers()
	}
	named := seller.Path(seller.Answers)
	if kept != nil && named == "" && text == "" && err == nil {
		if misnamed := kept.MisnamedAnswers(); misnamed != "" {
			return "", "", wording.Errorf("%s is not read under that name; save it as %s, or move it out of the folder",
				misnamed, path)
		}
	}
	if named == "" || err != nil || files.Same(named, path) {
		return text, path, err
	}
	if text != "" {
		return "", "", wording.Errorf("both %s and %s hold answers from this seller; put them all in one, "+
			"and remove the other", named, path)
	}
	text, err = roster.ReadAnswers(p.inputs, named)
	return text, named, err
}

// checkOwner accepts answers for the address in the plan, or for the one that answered.
func checkOwner(file *answers.File, seller *Seller, record *evidence.Record) error {
	err := file.CheckSeller(seller.Identity(), record.Target)
	if err == nil {
		return nil
	}
	probed := identity.New(record.Target, record.Identity.Tenant, record.Identity.Account)
	if file.CheckSeller(probed, observe.Observe(record).Endpoint) == nil {
		return nil
	}
	return err
}

// UnusedAnswers lists the filled-in answers files of sellers that no line names any more.
// The plan must be in a folder.
func (p *Plan) UnusedAnswers() ([]string, error) {
	manifest, err := p.folder.Read()
	if err != nil {
		return nil, err
	}
	used := manifest.Match(p.entries())
	var paths []string
	for position, entry := range manifest.Sellers {
		if slices.Contains(used, position) {
			continue
		}
		kept := p.folder.Files(entry)
		if text, _ := kept.Answers(); text != "" {
			paths = append(paths, kept.AnswersPath())
		}
	}
	return paths, nil
}
