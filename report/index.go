package report

import (
	"crypto/sha256"
	_ "embed" // the page's template, style and script
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"rungcheck/report/internal/html"
	"rungcheck/rungs"
	"rungcheck/version"
)

var (
	//go:embed index.tmpl
	indexSource string
	//go:embed index.css
	indexStyle string
	//go:embed index.js
	indexScript string
)

var indexTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(html.UnixLines(indexSource))) })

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
	When, MadeBy string
	Funnel       []stage
	Asides       []string
	Rungs        []rungTally
	Scored       int
	Showings     []showingColumn
	StatusList   []rungs.Status
	Problems     []string
	MoreProblems int

	CSS                     template.CSS
	Script                  template.JS
	CSSDigest, ScriptDigest string
}

type rungTally struct {
	Rung              rungs.Rung
	Ceiling, Possible int
}

type showingColumn struct {
	Showing Showing
	Label   string
}

func cleanAll(texts []string) (clean []string) {
	for _, text := range texts {
		clean = append(clean, Clean(text))
	}
	return clean
}

func policyDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

const maxIndexProblems = 1000

// WriteIndex writes the page of a sweep, which needs no other file and makes no request.
// The rows are what IndexRows wrote.
func WriteIndex(w io.Writer, heading IndexHeading, totals Sweep, rows io.Reader) error {
	css, script := Stylesheet()+html.UnixLines(indexStyle), html.UnixLines(indexScript)
	when := slices.Compact([]string{Minute(heading.Started), Minute(heading.Finished)})
	problems := slices.Concat(totals.BadRows, totals.PublisherProblems)
	shown := problems[:min(len(problems), maxIndexProblems)]
	p := indexPage{
		IndexHeading: heading, Sweep: totals, Funnel: totals.funnel(), Asides: totals.asides(), Scored: totals.Statuses[rungs.Scored],
		When:     strings.Join(when, " to "),
		MadeBy:   fmt.Sprintf("rungcheck %s, rubric %d", version.Tool(), rungs.RubricVersion),
		Showings: []showingColumn{{Published, "Published"}, {InPart, "In part"}, {Absent, "Absent"}, {Unseen, "Could not see"}},
		Problems: shown, MoreProblems: len(problems) - len(shown), StatusList: rungs.Statuses,
	}
	for i := range totals.Ceilings {
		p.Rungs = append(p.Rungs, rungTally{rungs.Rung(i + 1), totals.Ceilings[i], totals.Possible[i]})
	}
	p.Source = Clean(p.Source)
	p.Problems = cleanAll(p.Problems)
	p.IgnoredColumns = cleanAll(p.IgnoredColumns)
	p.Governance = nil
	for _, agent := range totals.Governance {
		p.Governance = append(p.Governance, GovernanceAgent{Clean(agent.Name), Clean(agent.URL)})
	}
	p.CSS, p.CSSDigest, p.Script, p.ScriptDigest = template.CSS(css), policyDigest(css), template.JS(script), policyDigest(script)
	return buffered(w, func(out io.Writer) error {
		if err := indexTemplate().ExecuteTemplate(out, "top", p); err != nil {
			return err
		}
		fmt.Fprint(out, `<script type="application/x-ndjson" id="rows">`)
		if _, err := io.Copy(out, rows); err != nil {
			return err
		}
		fmt.Fprint(out, "</script>")
		return indexTemplate().ExecuteTemplate(out, "bottom", p)
	})
}
