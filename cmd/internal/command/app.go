// Package command is the command line: one file for each command.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/version"
	"rungcheck/wording"
)

// System is what a run may touch besides files and the network.
type System struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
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
}

func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.probeCommand(),
		a.demoCommand(),
		a.scoreCommand(),
		a.answersCommand(),
		a.verifyCommand(),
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
	program := &cli.App{
		Name: "rungcheck", HelpName: "rungcheck", Version: version.Tool(),
		Usage: "how much autonomy can your buying agent safely have with a seller?",
		Description: `rungcheck reads what a seller's agent publishes, without ever buying, and finds
the highest of five rungs that you can verify.

Examples:
  rungcheck demo
  rungcheck probe https://sales.example/mcp

Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 inconclusive.`,
		Reader: system.Stdin, Writer: system.Stdout, ErrWriter: system.Stderr,
		Commands:                  a.commands(),
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
		Action:                    noCommand,
	}
	for _, command := range program.Commands {
		command.OnUsageError, command.HideHelpCommand = usageError, true
	}
	err := program.RunContext(ctx, append([]string{program.Name}, flagsFirst(program, args)...))
	switch {
	case err == nil:
		return int(a.result)
	case errors.Is(err, context.Canceled):
		a.tell("interrupted")
		return ExitInterrupted
	}
	a.tell("%s", err)
	return ExitUsage
}

// tell writes a line for the person at the terminal, apart from the output. An
// address typed in the wrong place may hold a secret, so each is redacted.
func (a *app) tell(format string, args ...any) {
	words := strings.Split(terminal.Word(wording.Say(format, args...)), " ")
	for i, word := range words {
		if address := strings.TrimRight(word, `:;,.)"?`); strings.Contains(address, "://") {
			words[i] = redact.URL(address) + word[len(address):]
		}
	}
	fmt.Fprintln(a.Stderr, "rungcheck: "+report.Clean(strings.Join(words, " ")))
}

func noCommand(c *cli.Context) error {
	switch word := c.Args().First(); {
	case word == "":
		return cli.ShowAppHelp(c)
	case strings.ContainsAny(word, "./"):
		return errors.New("name a command first, as in: rungcheck probe https://sales.example/mcp")
	default:
		return fmt.Errorf("there is no command %q; see rungcheck --help", word)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	help := strings.Replace("rungcheck "+c.Command.Name+" --help", "rungcheck rungcheck", "rungcheck", 1)
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		if guess := cli.SuggestFlag(c.Command.Flags, name, true); guess != "" {
			return fmt.Errorf("there is no flag --%s; did you mean %s? See %s", name, guess, help)
		}
		return fmt.Errorf("there is no flag --%s; see %s", name, help)
	}
	return fmt.Errorf("%s; see %s", strings.NewReplacer(" flag -", " --", "argument: -", "argument: --", ": parse error", "").Replace(err.Error()), help)
}

// flagsFirst moves a command's flags before its other arguments, since urfave/cli
// v2 stops reading flags at the first argument that is not one.
func flagsFirst(program *cli.App, args []string) []string {
	if len(args) == 0 || program.Command(args[0]) == nil {
		return args
	}
	takesValue := func(arg string) bool {
		return slices.ContainsFunc(program.Command(args[0]).Flags, func(flag cli.Flag) bool {
			return slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) && flag.(cli.DocGenerationFlag).TakesValue()
		})
	}
	flags, others := []string{args[0]}, []string{"--"}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, others, args[i+1:])
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			others = append(others, arg)
		case arg == "-h" || arg == "--help":
			return []string{args[0], arg}
		case !takesValue(arg):
			flags = append(flags, arg)
		case i+1 == len(args):
			return append(flags, arg) // for the library to report
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return append(flags, others...)
}

// oneArgument returns a command's only argument.
func oneArgument(c *cli.Context, what string) (string, error) {
	if c.NArg() != 1 {
		return "", fmt.Errorf("%s takes %s; see rungcheck %s --help", c.Command.Name, what, c.Command.Name)
	}
	return c.Args().First(), nil
}
