package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

const outputCategory = "Output"

func outputFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage, Category: outputCategory}
}

func verboseFlag(usage string) cli.Flag {
	return &cli.BoolFlag{Name: "verbose", Usage: usage, Category: outputCategory, DisableDefaultText: true}
}

// scorecardFlags say where a scorecard and its evidence go.
func scorecardFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "format", Usage: "the `FORMAT`: " + strings.Join(report.FormatNames(), ", "), Category: outputCategory},
		outputFlag("write to this `FILE`; its extension chooses the format"),
		verboseFlag("show every product and finding, with its evidence, and the calls made"),
		&cli.StringFlag{Name: "evidence", Usage: "save the exchanges, without secrets, as a HAR `FILE`", Category: outputCategory},
		&cli.StringFlag{Name: "exhibit", Usage: "bundle the documents and their evidence in a ZIP `FILE` that anyone can verify", Category: outputCategory},
		&cli.StringFlag{Name: "font", Usage: "a TrueType `FILE` for characters that the PDF's own font lacks, such as Korean", Category: outputCategory},
	}
}

// output is where a scorecard goes, checked before any seller is asked.
type output struct {
	format   report.Format
	options  report.Options
	path     string // empty for standard output
	evidence string
	exhibit  string
	minRung  rungs.Rung
}

// output reads scorecardFlags. No output may replace one of the inputs.
func (a *app) output(c *cli.Context, inputs ...string) (out output, err error) {
	out = output{path: outputPath(c), evidence: c.String("evidence"), exhibit: c.String("exhibit")}
	if out.format, err = report.ChooseFormat(c.String("format"), out.path); err != nil {
		return out, err
	}
	if out.minRung, err = minRung(c); err != nil {
		return out, err
	}
	out.options = a.reportOptions(c)
	if err := out.format.Suits(out.options); err != nil {
		return out, err
	}
	if c.IsSet("font") {
		if out.format.Name != "pdf" && out.exhibit == "" {
			return out, errors.New("--font is for a PDF; add -o FILE.pdf or --exhibit FILE.zip")
		}
		if out.options.Font, err = files.Read(c.String("font"), readFont); err != nil {
			return out, err
		}
	}
	if out.exhibit == "-" {
		return out, errors.New("--exhibit takes a file's name, such as sales.zip")
	}
	inputs = append(inputs, c.String("answers"), c.String("token-file"), c.String("ca-file"), c.String("font"))
	return out, cmp.Or(files.CheckOutputs([]string{out.path, out.evidence, out.exhibit}, inputs),
		checkReplaces(out.path, noRecord), checkReplaces(out.evidence, evidenceRecord), checkReplaces(out.exhibit, exhibitRecord))
}

func readFont(file io.Reader) ([]byte, error) {
	font, err := io.ReadAll(io.LimitReader(file, report.MaxFontBytes+1))
	if err != nil {
		return nil, err
	}
	if len(font) > report.MaxFontBytes {
		return nil, fmt.Errorf("it is larger than the %d MiB that a font may be", report.MaxFontBytes>>20)
	}
	return font, report.CheckFont(font)
}

func outputPath(c *cli.Context) string {
	if c.String("output") == "-" {
		return ""
	}
	return c.String("output")
}

func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd()))
	return width, true
}

// reportOptions suits a rendering to where it goes: colour only on a terminal.
func (a *app) reportOptions(c *cli.Context) report.Options {
	options := report.Options{Verbose: c.Bool("verbose")}
	if outputPath(c) != "" {
		return options
	}
	width, isTerminal := terminalWidth(a.Stdout)
	if width == 0 {
		width, _ = strconv.Atoi(a.Getenv("COLUMNS"))
	}
	options.Terminal = isTerminal
	options.Width, options.Color = width, isTerminal && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"
	return options
}

// write sends a document to a file, or with no path to standard output.
func (a *app) write(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(a.Stdout)
	}
	return a.writeRecord(path, noRecord, false, write)
}

// deliver writes a result's scorecard, evidence and exhibit, and sets the exit code.
// One file that fails does not cost the others.
func (a *app) deliver(out output, result vet.Result) error {
	err := a.write(out.path, func(w io.Writer) error { return out.format.Write(w, result.Card, out.options) })
	unsaved := a.keep(out, result)
	a.judge(result.Card, out.minRung)
	return errors.Join(err, unsaved)
}

// warnOfPlans says what a file that may go to the seller holds of the buyer's own.
func (a *app) warnOfPlans(path string, holds evidence.Options) {
	var secrets []string
	if holds.Budget != nil {
		secrets = append(secrets, "your budget")
	}
	if holds.Answers != "" {
		secrets = append(secrets, "your answers file, with any plan in it")
	}
	if len(secrets) > 0 {
		a.tell("%s holds %s; a seller who gets it will see that", path, strings.Join(secrets, " and "))
	}
}

func (a *app) warnOfPrices(path string, card *rungs.Scorecard) {
	if !card.SeenAs.Anonymous && card.Status == rungs.Scored {
		a.tell("%s holds the prices and accounts seen with your credentials; share it with care", path)
	}
}

// judge folds a scorecard into the exit code, and says why if the card itself does not.
func (a *app) judge(card *rungs.Scorecard, rung rungs.Rung) {
	result, why := card.Clears(rung)
	a.result = a.result.And(result)
	if rung != 0 && result != rungs.Passed {
		a.tell("--min-rung %d %s for %s: %s", rung, map[rungs.Result]string{rungs.Failed: "fails", rungs.Inconclusive: "is inconclusive"}[result], card.Target, why)
	} else if result != rungs.Passed && card.Status == rungs.Scored {
		a.tell("inconclusive for %s: %s", card.Target, why)
	}
}

// keep writes a result's evidence and exhibit, if they are wanted. One that fails does not cost the other.
func (a *app) keep(out output, result vet.Result) (failure error) {
	for _, file := range []struct {
		path    string
		kind    recordKind
		keepOld bool
		write   func(io.Writer) error
	}{
		{out.evidence, evidenceRecord, result.Card.Status != rungs.Scored, result.Record.WriteHAR},
		{out.exhibit, exhibitRecord, true, func(w io.Writer) error { return exhibit.Write(w, result, out.options.Font) }},
	} {
		if file.path == "" {
			continue
		}
		err := a.writeRecord(file.path, file.kind, file.keepOld, file.write)
		if failure = cmp.Or(failure, err); err == nil {
			a.warnOfPrices(file.path, result.Card)
			a.warnOfPlans(file.path, result.Options)
		}
	}
	return failure
}
