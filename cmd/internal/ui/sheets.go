package ui

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/wording"
)

// readSheet reads a workbook or a CSV file. A row with a mistake is added too, to be corrected on the page.
func (s *Server) readSheet(added *addition, data []byte) ([]plandir.Line, error) {
	sheet, err := discovery.ReadPlan(bytes.NewReader(data))
	if problem, isProblem := errors.AsType[discovery.Problem](err); isProblem && problem.Line > 0 {
		return nil, wording.Errorf("%s. Give it a first row with the headings name, url and budget", problem.Cause)
	}
	if err != nil {
		return nil, err
	}
	for _, read := range sheet.Lines {
		if read.URL != "" {
			return s.linesOf(added, sheet), nil
		}
	}
	return nil, errors.New("it names no seller's address, and is no evidence or exhibit. " +
		"Choose a workbook or a CSV file with a column of addresses")
}

// linesOf returns a sheet's lines as the page may keep them, and holds the keys in their addresses.
func (s *Server) linesOf(added *addition, sheet discovery.Plan) []plandir.Line {
	lines := planner.LinesOf(sheet, "", "")
	var namesFiles, namesSecrets bool
	for i, read := range sheet.Lines {
		cells := lines[i].Cells
		lines[i].Unread = wording.Verbatim(reader.Word(lines[i].Unread)) // the folder keeps only its words
		s.hold(keyedAddresses(read.Listing))
		if read.URL == "" {
			setCell(cells, urlColumn, attemptedAddress(cells[urlColumn]))
		}
		namesFiles = namesFiles || cells[answersColumn] != "" || cells[signedColumn] != ""
		delete(cells, answersColumn)
		delete(cells, signedColumn)

		spec := withOwnNames(read, cells)
		namesSecrets = namesSecrets || hasCredentials(spec)
		setCredentials(cells, spec)
	}
	if namesSecrets {
		added.note("the page reads no credentials from where a sheet says that they are. " +
			"Enter each seller's under its Access")
	}
	if namesFiles {
		added.note("the page opens no files that a sheet names. " +
			"Load each seller's answers under its Call, and drop its signed exhibit here")
	}
	if len(sheet.Skipped) > 0 {
		added.note("%s with only a title, a note or a total did not count", wording.Count(len(sheet.Skipped), "row"))
	}
	if len(sheet.IgnoredColumns) > 0 {
		added.note("these columns were not used: %s", wording.List(sheet.IgnoredColumns, 8))
	}
	return lines
}

// attemptedAddress returns the word that was meant for an address, if any. Another word may be a token.
func attemptedAddress(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "/") {
			return word
		}
	}
	return ""
}

// withOwnNames returns a line's credentials with names of the page's own for their secrets.
// Lines that named one secret for one origin still do.
func withOwnNames(read discovery.PlanLine, cells discovery.Cells) auth.Spec {
	if read.Problem != nil {
		// Its cells may hold the secret itself, so only that it has one is kept.
		for _, setting := range auth.Settings() {
			if cells[string(setting)] != "" {
				return auth.Spec{Token: ownSecret("TOKEN", destinations(read.Listing)+strconv.Itoa(read.Line))}
			}
		}
		return auth.Spec{}
	}
	spec := read.Auth
	spec.Headers = slices.Clone(spec.Headers)
	spec.ClientKey = auth.Secret{}
	for _, secret := range spec.Secrets() {
		*secret = ownSecret("SECRET", destinations(read.Listing)+cmp.Or(secret.Env, secret.File))
	}
	if spec.ClientCert != "" {
		spec.ClientCert = ownCertificate(destinations(read.Listing) + spec.ClientCert)
	}
	return spec
}
