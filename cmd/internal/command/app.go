// Package command is the command line: one file for each command.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/version"
	"rungcheck/wording"
)

// System is what a run may touch besides files and the network.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// OpenBrowser shows a web address. If it is nil, the address is only printed.
	OpenBrowser func(address string) error
}

// Exit codes beside those of rungs.Result.
const (
	ExitUsage       = 2
	ExitInterrupted = 130
)

// app is one run of the command line.
type app struct {
	System
	result rungs.Result // the exit code, unless there is an error
	// inputs are the files that the run has read or written. No output may replace one.
	inputs files.Inputs
	// browser is where the person at the terminal signs in. It is nil if nobody is watching.
	browser *probe.Browser
}

func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.probeCommand(),
		a.demoCommand(),
		a.planCommand(),
		a.scoreCommand(),
		a.answersCommand(),
		a.verifyCommand(),
		a.recheckCommand(),
		a.buysCommand(),
		a.checkCommand(),
		a.sweepCommand(),
		a.diffCommand(),
		a.historyCommand(),
		a.uiCommand(),
		a.mcpCommand(),
		a.rulesCommand(),
		a.completionCommand(),
	}
}

// Run carries out a command line, without the program's name, and returns its exit code.
func Run(ctx context.Context, args []string, system System) int {
	a := &app{System: system}
	a.browser = &probe.Browser{Open: a.askToSignIn}
	a.inputs.AddStdin(system.Stdin)
	err := a.run(ctx, args)
	switch {
	case err == nil:
		return int(a.result)
	case errors.Is(err, context.Canceled):
		a.tell("interrupted")
		return ExitInterrupted
	default:
		a.tellError(err)
		return ExitUsage
	}
}

// tellError gives each mistake in an answers file a line of its own.
func (a *app) tellError(err error) {
	problems, several := err.(answers.Problems) //nolint:errorlint // an error that wraps them has more to say
	if !several {
		a.tell("%s", err)
		return
	}
	for _, line := range problems.Lines() {
		a.tell("%s", line)
	}
}

func (a *app) run(ctx context.Context, args []string) error {
	program := a.program()
	args, err := arrange(program, args)
	if err != nil {
		return err
	}
	return program.RunContext(ctx, append([]string{program.Name}, args...))
}

func (a *app) program() *cli.App {
	commands := a.commands()
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true
	}
	return &cli.App{
		Name:     "rungcheck",
		HelpName: "rungcheck",
		Version:  version.Tool(),
		Usage:    "how much autonomy can your buying agent safely have with a seller?",
		Description: `rungcheck reads what a seller's agent publishes, without ever buying, and finds
the highest of five rungs that you can verify.

Examples:
  rungcheck demo
  rungcheck probe https://sales.example/mcp

Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 inconclusive.`,
		Reader:                    a.Stdin,
		Writer:                    a.Stdout,
		ErrWriter:                 a.Stderr,
		Commands:                  commands,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Action:                    noCommand,
	}
}

// tell writes a line for the person at the terminal, apart from the output. Its values
// are worded as in wording.Say.
func (a *app) tell(format string, values ...any) {
	line := terminal.Word(wording.Say(format, values...))
	fmt.Fprintln(a.Stderr, "rungcheck: "+report.Clean(line))
}

// lower makes the exit code no better than a result.
func (a *app) lower(result rungs.Result) { a.result = a.result.And(result) }

var errCommandFirst = errors.New("name a command first, as in: rungcheck probe https://sales.example/mcp")

func noCommand(c *cli.Context) error {
	word := c.Args().First()
	switch {
	case word == "":
		return cli.ShowAppHelp(c)
	case strings.ContainsAny(word, "./"):
		return errCommandFirst
	default:
		return fmt.Errorf("there is no command %q; see rungcheck --help", word)
	}
}

// both returns the errors that there are of two, as one.
func both(first, second error) error {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	default:
		return wording.Errorf("%s; also, %s", first, second)
	}
}
