package report

import (
	_ "embed" // the page's template, style and script
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"rungcheck/report/internal/html"
	"rungcheck/rungs"
	"rungcheck/version"
)

var (
	//go:embed index.tmpl
	indexTemplate string
	//go:embed index.css
	indexStyle string
	//go:embed index.js
	indexScript string
)

// IndexHeading says what a sweep was of, and names the files beside its index.
type IndexHeading struct {
	Source              string
	Started, Finished   time.Time
	Summary, Scorecards string
}

// indexPage is what the template draws.
type indexPage struct {
	IndexHeading
	Sweep
	When     string
	MadeBy   string
	Listed   int
	Scored   int
	Funnel   []stage
	Asides   []string
	Rungs    []rungTally
	Showings []Showing
	Outcomes []rungs.Status
	Problems []string
	Method   template.HTML
}

type rungTally struct {
	Number   int
	Name     string
	Ceiling  int // how many sellers are on it
	Possible int
}

// WriteIndex writes the page of a sweep, which needs no other file and makes no request.
// The rows are what IndexRows wrote.
func WriteIndex(w io.Writer, heading IndexHeading, totals Sweep, rows io.Reader) error {
	functions := template.FuncMap{"clean": Clean, "statusInWords": statusInWords}
	body, err := template.New("index").Funcs(functions).Parse(html.UnixLines(indexTemplate))
	if err != nil {
		return err
	}
	document := html.Document{Title: "Sweep of " + heading.Source, CSS: indexStyle, Script: indexScript}
	return buffered(w, func(out io.Writer) error {
		return document.Write(out, func() error {
			if err := body.Execute(out, newIndexPage(heading, totals)); err != nil {
				return err
			}
			start := strings.NewReader(`<script type="application/x-ndjson" id="rows">`)
			_, err := io.Copy(out, io.MultiReader(start, rows, strings.NewReader("</script>\n")))
			return err
		})
	})
}

func newIndexPage(heading IndexHeading, totals Sweep) indexPage {
	times := slices.Compact([]string{Minute(heading.Started), Minute(heading.Finished)})
	p := indexPage{
		IndexHeading: heading,
		Sweep:        totals,
		When:         strings.Join(times, " to "),
		MadeBy:       madeBy(version.Tool(), rungs.RubricVersion),
		Listed:       totals.listed(),
		Scored:       totals.Statuses[rungs.Scored],
		Funnel:       totals.funnel(),
		Asides:       totals.uncountedNotes(),
		Showings:     []Showing{Published, InPart, Absent, Unseen},
		Outcomes:     rungs.Statuses(),
		Problems:     slices.Concat(totals.BadRows, totals.PublisherProblems),
		Method:       sectionFragment(methodSection()),
	}
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		p.Rungs = append(p.Rungs, rungTally{
			Number:   int(rung),
			Name:     rung.Name(),
			Ceiling:  totals.Ceilings[rung-1],
			Possible: totals.Possible[rung-1],
		})
	}
	return p
}
