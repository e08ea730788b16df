package command

import (
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"rungcheck/cmd/internal/files"
	"rungcheck/plaintext"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

func formatFlag(formats []string) cli.Flag {
	return writing.text("format", "the `FORMAT`: "+strings.Join(formats, ", "))
}

func outputFlag(usage string) cli.Flag {
	flag := writing.text("output", usage)
	flag.Aliases = []string{"o"}
	return flag
}

func verboseFlag(usage string) cli.Flag { return writing.toggle("verbose", usage) }

// scorecardFlags say where a scorecard and its evidence go.
func scorecardFlags() []cli.Flag {
	return append([]cli.Flag{
		formatFlag(report.FormatNames()),
		outputFlag("write to this `FILE`; its extension chooses the format"),
		verboseFlag("show every product and finding, with its evidence, and the calls made"),
		writing.text("evidence", "save the exchanges, without secrets, as a HAR `FILE`"),
		writing.text("exhibit", "bundle a schedule to sign and its evidence in a ZIP `FILE`, for a contract"),
		writing.text("font", "a TrueType `FILE` for characters that the PDF's own font lacks, such as Korean"),
	}, partyFlags()...)
}

// output is where a command's results go, and in what form.
type output struct {
	format   report.Format
	options  report.Options
	path     string // empty for standard output
	evidence string
	exhibit  string
	parties  report.Parties
	minRung  rungs.Rung
}

// output reads whichever of scorecardFlags a command has. Call it once the inputs are
// read and before any seller is asked, so that a bad path costs nothing.
func (a *app) output(c *cli.Context) (out output, err error) {
	out = output{
		options:  a.reportOptions(c),
		path:     outputPath(c),
		evidence: c.String("evidence"),
		exhibit:  c.String("exhibit"),
	}
	out.format, err = report.ChooseFormat(c.String("format"), out.path)
	if err != nil {
		return out, err
	}
	if out.format.Name == "json" {
		out.options.Reader = wording.Plain // as in a sweep and an exhibit: the same evidence gives the same JSON
	}
	if err := out.format.Suits(out.options); err != nil {
		return out, err
	}
	out.minRung, err = minRung(c)
	if err != nil {
		return out, err
	}
	if out.exhibit == "-" {
		return out, errors.New("--exhibit takes a file's name, such as sales.zip")
	}
	out.parties, err = parties(c, out)
	if err != nil {
		return out, err
	}
	if c.IsSet("font") && out.format.Name != "pdf" && out.exhibit == "" {
		return out, errors.New("--font is for a PDF; add -o FILE.pdf or --exhibit FILE.zip")
	}
	out.options.Font, err = a.font(c)
	if err != nil {
		return out, err
	}
	return out, a.checkTargets(out.targets())
}

// targets lists the files that the output names.
func (out output) targets() []target {
	return append([]target{{out.path, document}}, out.records()...)
}

// records lists the targets of one seller's evidence and exhibit.
func (out output) records() []target {
	return []target{{out.evidence, evidenceFile}, {out.exhibit, exhibitFile}}
}

// forSeller returns the output for one seller of several, whose files carry its name.
func (out output) forSeller(name string) output {
	if out.evidence != "" {
		out.evidence = files.WithSuffix(out.evidence, "-"+name)
	}
	if out.exhibit != "" {
		out.exhibit = files.WithSuffix(out.exhibit, "-"+name)
	}
	return out
}

// checkForSellers checks the files of several sellers, by their names.
func (a *app) checkForSellers(out output, names []string) error {
	if err := out.checkPartiesOfSeveral(); err != nil {
		return err
	}
	targets := []target{{out.path, document}}
	for _, name := range names {
		targets = append(targets, out.forSeller(name).records()...)
	}
	return a.checkTargets(targets)
}

// font returns the font that --font names, or nil.
func (a *app) font(c *cli.Context) ([]byte, error) {
	if !c.IsSet("font") {
		return nil, nil
	}
	return files.ReadInput(&a.inputs, c.String("font"), readFont)
}

func readFont(file io.Reader) ([]byte, error) {
	font, err := io.ReadAll(io.LimitReader(file, report.MaxFontBytes+1))
	if err != nil {
		return nil, err
	}
	if len(font) > report.MaxFontBytes {
		return nil, wording.Errorf("it is larger than the %s that a font may be", plaintext.Size(report.MaxFontBytes))
	}
	return font, report.CheckFont(font)
}

func outputPath(c *cli.Context) string {
	if c.String("output") == "-" {
		return ""
	}
	return c.String("output")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(w io.Writer) int {
	if !isTerminal(w) {
		return 0
	}
	width, _, _ := term.GetSize(int(w.(*os.File).Fd()))
	return width
}

// reportOptions suits a rendering to where it goes: colour only on a terminal.
func (a *app) reportOptions(c *cli.Context) report.Options {
	options := report.Options{Verbose: c.Bool("verbose"), Reader: terminal}
	if outputPath(c) != "" {
		return options
	}
	options.Terminal = isTerminal(a.Stdout)
	options.Width = terminalWidth(a.Stdout)
	if options.Width == 0 {
		options.Width, _ = strconv.Atoi(a.Getenv("COLUMNS"))
	}
	options.Color = options.Terminal && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb"
	return options
}
