package report

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/rungs/plan"
	"rungcheck/table"
	"rungcheck/wording"
)

// Plan is a media plan's assessment, with the draft for a governance agent if one was asked for.
type Plan struct {
	*plan.Assessment
	Draft *plan.Draft
}

const workbookFormat = "xlsx"

// PlanFormats names the formats that a plan can be written in.
func PlanFormats() []string {
	return []string{tableFormat, jsonFormat, markdownFormat, htmlFormat, pdfFormat, csvFormat, workbookFormat}
}

// ChoosePlanFormat is ChooseFormat for a plan, which may be a workbook and is never an email.
func ChoosePlanFormat(name, file string) (Format, error) {
	asked := cmp.Or(name, strings.TrimPrefix(filepath.Ext(file), "."))
	if strings.EqualFold(asked, workbookFormat) {
		return Format{Name: workbookFormat, Binary: true}, nil
	}
	format, err := ChooseFormat(name, file)
	if err != nil || !slices.Contains(PlanFormats(), format.Name) {
		known := strings.Join(PlanFormats(), ", ")
		return Format{}, wording.Errorf("a plan has no format %q; use one of %s", asked, known)
	}
	return format, nil
}

// WritePlan renders a plan.
func (f Format) WritePlan(w io.Writer, p Plan, options Options) error {
	v := newPlanView(p, f, f.adapt(options))
	switch f.Name {
	case jsonFormat:
		return writeJSON(w, v.document(), v.Options)
	case csvFormat:
		return table.Write(w, table.CSV, v.linesSheet())
	case workbookFormat:
		return table.Write(w, table.XLSX, v.sheets()...)
	}
	return f.writePage(w, v.page(), v.Options)
}

// PlanRequest says whom to ask for what, and what that saves. The total must have a request.
func PlanRequest(total plan.Total) string { return requestInWords(total) }

// PlanHeadline says in a sentence or two what a plan has at risk.
func PlanHeadline(assessment *plan.Assessment) string {
	return newPlanView(Plan{Assessment: assessment}, Format{}, Options{}).headline()
}
