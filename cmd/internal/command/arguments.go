package command

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/typed"
)

// arrange moves a command's flags before its other arguments, since urfave/cli v2 stops
// reading flags at the first argument that is not one.
//
// It also refuses an address where none belongs. An address may hold a secret, and an
// error about a file, a format or a number would repeat it.
func arrange(program *cli.App, args []string) ([]string, error) {
	if len(args) == 0 {
		return args, nil
	}
	command := program.Command(args[0])
	if command == nil {
		if slices.ContainsFunc(args, isAddress) {
			return nil, errCommandFirst
		}
		return args, nil
	}
	var flags, others []string
	for rest := args[1:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--":
			others = append(others, rest...)
			rest = nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			others = append(others, arg)
		case arg == "-h" || arg == "--help":
			return []string{command.Name, arg}, nil
		case !takesValue(command, arg):
			flags = append(flags, arg)
		case len(rest) == 0:
			return nil, fmt.Errorf("%s needs a value; see %s", arg, helpFor(command))
		default:
			flags = append(flags, arg+"="+rest[0])
			rest = rest[1:]
		}
	}
	if err := checkAddresses(command, flags, others); err != nil {
		return nil, err
	}
	return slices.Concat([]string{command.Name}, flags, []string{"--"}, others), nil
}

// takesValue reports whether an argument is a flag whose value comes next.
func takesValue(command *cli.Command, arg string) bool {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			return flag.(cli.DocGenerationFlag).TakesValue()
		}
	}
	return false
}

func isAddress(arg string) bool { return strings.Contains(arg, "://") }

// checkAddresses takes flags as -name or -name=value.
func checkAddresses(command *cli.Command, flags, others []string) error {
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		if isAddress(name) {
			return fmt.Errorf("an address has a dash before it; see %s", helpFor(command))
		}
		if isAddress(value) && takesValue(command, name) && !mayBeAddress(name) {
			return fmt.Errorf("%s takes no web address; see %s", name, helpFor(command))
		}
		if isAddress(value) && !takesValue(command, name) {
			return fmt.Errorf("there is no flag %s that takes an address; see %s", name, helpFor(command))
		}
	}
	takesAddresses := strings.Contains(command.ArgsUsage, "URL") || strings.Contains(command.ArgsUsage, "SOURCE")
	if !takesAddresses && slices.ContainsFunc(others, isAddress) {
		return fmt.Errorf("%s takes no web address; to ask a seller use rungcheck probe, or see %s",
			command.Name, helpFor(command))
	}
	return nil
}

// mayBeAddress reports whether a flag takes an address, or text that may have one in it.
func mayBeAddress(flag string) bool {
	name := strings.TrimPrefix(strings.TrimLeft(flag, "-"), governancePrefix)
	return slices.Contains([]string{
		"governance", "registry-url", "brief", "brand", "operator", "account", "product",
		"header", "basic-user", "oauth-token-url", "oauth-client-id", "oauth-scope", "oauth-audience",
	}, name)
}

func helpFor(command *cli.Command) string {
	if command.Name == "rungcheck" {
		return "rungcheck --help"
	}
	return "rungcheck " + command.Name + " --help"
}

// usageError rewords the errors of the standard flag package, which has no types for
// them and writes every flag with one dash.
func usageError(c *cli.Context, err error, _ bool) error {
	help := helpFor(c.Command)
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		tidy := strings.NewReplacer(" flag -", " --", ": parse error", "")
		return fmt.Errorf("%s; see %s", tidy.Replace(err.Error()), help)
	}
	if guess, found := nearestFlag(c.Command, name); found {
		return fmt.Errorf("there is no flag --%s; did you mean --%s? See %s", name, guess, help)
	}
	return fmt.Errorf("there is no flag --%s; see %s", name, help)
}

// nearestFlag returns the flag that a name is the start of, or misspells.
func nearestFlag(command *cli.Command, name string) (string, bool) {
	var names []string
	for _, flag := range command.Flags {
		names = append(names, flag.Names()[0])
	}
	for _, known := range names {
		if strings.HasPrefix(known, name) {
			return known, true
		}
	}
	return typed.Nearest(name, names)
}

// oneArgument returns a command's only argument.
func oneArgument(c *cli.Context, what string) (string, error) {
	if c.NArg() != 1 {
		return "", fmt.Errorf("%s takes %s; see %s", c.Command.Name, what, helpFor(c.Command))
	}
	return c.Args().First(), nil
}

// readInput reads a file, or standard input for "-".
func readInput[T any](a *app, path string, read func(io.Reader) (T, error)) (T, error) {
	if path == "-" {
		return read(a.Stdin)
	}
	return files.ReadInput(&a.inputs, path, read)
}
