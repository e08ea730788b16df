package command

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/demo"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/cmd/internal/roster"
	"rungcheck/probe/discovery"
	"rungcheck/report"
	"rungcheck/rungs/terms"
	"rungcheck/table"
	"rungcheck/wording"
)

// planWork is a plan that is ready to be checked, and where its results go.
type planWork struct {
	*planner.Plan
	out     output
	folder  *plandir.Folder // nil if the work is not kept
	scratch bool            // the folder is only for this run
	release func()
}

func (w planWork) close() {
	if w.release != nil {
		w.release()
	}
	if w.scratch {
		_ = os.RemoveAll(w.folder.Dir)
	}
}

// planSource is what the arguments name.
type planSource struct {
	dir      string            // the folder to work in, or ""
	incoming *plandir.Manifest // the lines of a sheet, or nil for those that the folder has
	from     string            // where their paths start
}

// openPlan reads the plan, and makes every check that needs no seller. The result must be closed.
func (a *app) openPlan(c *cli.Context, addresses planner.Addresses) (work planWork, err error) {
	work.out, err = a.planOutput(c)
	if err != nil {
		return work, err
	}
	source, err := a.planSource(c, addresses)
	if err != nil {
		return work, err
	}
	if source.incoming != nil {
		applyFlags(c, source.incoming)
		work.Plan, err = planner.New(source.incoming, source.from, &a.inputs)
		if err != nil {
			return work, err
		}
		// A sheet that is refused must not be left in a folder that runs unattended.
		if err := a.confirmPlan(c, work.Plan); err != nil {
			return work, err
		}
	}
	switch {
	case source.dir == "" && (c.Bool("offline") || c.Bool("exhibits")):
		return work, errors.New("--offline and --exhibits work in a plan's folder; name one, or add --out FOLDER")
	case source.dir != "" || c.Bool("demo"):
		err = a.enterFolder(c, &work, source)
	}
	if err == nil && source.incoming == nil {
		err = a.confirmPlan(c, work.Plan)
	}
	if err != nil {
		return work, err
	}
	return work, a.checkTargets([]target{{work.out.path, document}, {c.String("sync-plans"), document}})
}

func (a *app) confirmPlan(c *cli.Context, p *planner.Plan) error {
	if c.Bool("offline") {
		return nil
	}
	rows := make([]roster.Row, len(p.Sellers))
	for i, seller := range p.Sellers {
		rows[i] = seller.Row
	}
	return a.confirmSecrets(rows)
}

func (a *app) planSource(c *cli.Context, addresses planner.Addresses) (planSource, error) {
	source := planSource{dir: c.String("out")}
	if c.Bool("demo") {
		if c.NArg() > 0 {
			return source, errors.New("--demo brings a plan of its own; leave out the file, or --demo")
		}
		source.incoming = &plandir.Manifest{Title: demo.PlanTitle}
		for _, line := range demo.Plan() {
			source.incoming.AddLine(line)
		}
		return source, nil
	}
	path, err := oneArgument(c, "a workbook, a CSV file or a plan's folder, or else --demo or --template")
	if err != nil {
		return source, err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return a.readSheet(path, source.dir, addresses)
	}
	if source.dir != "" && !isSameFolder(source.dir, path) {
		return source, errors.New("a plan's folder keeps its own work; leave out --out, or copy the folder first")
	}
	return planSource{dir: path}, nil
}

func isSameFolder(a, b string) bool {
	placeA, _ := files.Place(a)
	placeB, _ := files.Place(b)
	return placeA == placeB
}

func (a *app) readSheet(path, dir string, addresses planner.Addresses) (planSource, error) {
	sheet, err := readInput(a, path, discovery.ReadPlan)
	if err != nil {
		return planSource{}, err
	}
	a.tellOfSheet(sheet)
	source := planSource{dir: dir, from: cmp.Or(dir, filepath.Dir(path))}
	source.incoming = &plandir.Manifest{Lines: planner.LinesOf(sheet, filepath.Dir(path), source.from)}
	if path != "-" {
		source.incoming.Title = stem(path)
	}
	for _, line := range source.incoming.Lines {
		addresses.Remember(line.Cells)
	}
	return source, nil
}

// tellOfSheet says what of a file was not taken as a line, so that a misreading shows.
func (a *app) tellOfSheet(sheet discovery.Plan) {
	const mostNamed = 10
	if sheet.Sheet != "" {
		a.tell("read the sheet %q", sheet.Sheet)
	}
	rows := make([]string, len(sheet.Skipped))
	for i, line := range sheet.Skipped {
		rows[i] = strconv.Itoa(line)
	}
	if len(rows) > 0 {
		a.tell("these rows are taken as titles, notes or totals: %s", wording.List(rows, mostNamed))
	}
	if over := sheet.Overstated; over != nil {
		a.tell("the total in row %d is %s, but the lines add up to only %s; look for a line that is missing",
			over.Line, terms.Money{Amount: over.Total}, terms.Money{Amount: over.Sum})
	}
	a.tellOfIgnoredColumns(roster.Source{Result: discovery.Result{IgnoredColumns: sheet.IgnoredColumns}})
	hasBudget := func(line discovery.PlanLine) bool { return line.Buy.Budget.Valid || line.Typed["budget"] != "" }
	if len(sheet.IgnoredColumns) > 0 && !slices.ContainsFunc(sheet.Lines, hasBudget) {
		a.tell(`if one of them holds the money for each line, give it the heading "budget"`)
	}
}

// enterFolder reserves the folder, saves any new lines in it, and loads the plan from there.
func (a *app) enterFolder(c *cli.Context, work *planWork, source planSource) (err error) {
	work.folder, err = openFolder(source)
	if err != nil {
		return err
	}
	work.scratch = source.dir == ""
	work.release, err = work.folder.Reserve()
	if err != nil {
		return err
	}
	if err := a.saveLines(c, work.folder, source.incoming); err != nil {
		return err
	}
	work.Plan, err = planner.Load(work.folder, &a.inputs)
	switch {
	case err != nil:
		return err
	case len(work.Manifest.Lines) == 0:
		return wording.Errorf("the plan in %s has no lines yet; give it some with: rungcheck plan FILE --out FOLDER",
			source.dir)
	case c.Bool("demo"):
		return saveDemoAnswers(work.Plan)
	}
	return nil
}

func openFolder(source planSource) (*plandir.Folder, error) {
	switch {
	case source.incoming == nil:
		return plandir.Open(source.dir)
	case source.dir != "":
		return plandir.Create(source.dir)
	}
	dir, err := os.MkdirTemp("", "rungcheck-demo-")
	if err != nil {
		return nil, err
	}
	return plandir.Create(dir)
}

// saveLines puts the flags, and a sheet's lines if there are any, into the folder's plan.
func (a *app) saveLines(c *cli.Context, folder *plandir.Folder, incoming *plandir.Manifest) error {
	isInput := func(name string) bool { return a.inputs.Holds(folder.Path(name)) }
	if slices.ContainsFunc(plandir.ReportFiles(), isInput) {
		return wording.Errorf("the report in %s would replace a file that this run reads; copy that file elsewhere",
			folder.Dir)
	}
	err := folder.Update(func(manifest *plandir.Manifest) error {
		if c.Bool("demo") && len(manifest.Lines) > 0 && manifest.Title != demo.PlanTitle {
			return wording.Errorf("%s holds a plan of your own; %s", folder.Dir, plandir.AnotherFolder)
		}
		applyFlags(c, manifest)
		return checkOfflineFlags(c, manifest)
	})
	if err != nil || incoming == nil {
		return err
	}
	kept, err := folder.ReplaceLines(incoming.Title, incoming.Lines)
	if kept != "" {
		a.tell("the lines have changed; kept the earlier ones as %s", kept)
	}
	return err
}

// saveDemoAnswers leaves alone any answers from an earlier run.
func saveDemoAnswers(p *planner.Plan) error {
	kept, err := p.Files(p.Sellers[0])
	if err == nil {
		err = kept.SaveAnswers("", demo.PlanAnswers())
	}
	if errors.Is(err, plandir.ErrAnswersChanged) {
		return nil
	}
	return err
}

// writeTemplate writes a blank plan to the file that is named, or as CSV to standard output.
func (a *app) writeTemplate(c *cli.Context) error {
	path := cmp.Or(c.Args().First(), outputPath(c))
	if c.NArg() > 1 || c.NArg() == 1 && c.IsSet("output") {
		return errors.New("--template writes one file, as in: rungcheck plan --template spring.xlsx")
	}
	name := strings.ToLower(cmp.Or(c.String("format"), strings.TrimPrefix(filepath.Ext(path), "."), "csv"))
	format := table.Format(name)
	if format != table.CSV && format != table.XLSX {
		return errors.New("a plan is a workbook or a CSV file; name one that ends in .xlsx or .csv")
	}
	if files.HasContent(path) {
		return wording.Errorf("%s already exists, and may hold a plan; choose another name", path)
	}
	if path == "" {
		written := report.Format{Name: name, Binary: format == table.XLSX}
		if err := written.Suits(a.reportOptions(c)); err != nil {
			return err
		}
	}
	return a.write(path, func(w io.Writer) error { return discovery.WriteList(w, format, nil) })
}
