package command

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands and flags",
		ArgsUsage: "bash|zsh|fish|powershell",
		Description: `Put one of these in your shell's start-up file:
  eval "$(rungcheck completion bash)"
  eval "$(rungcheck completion zsh)"
  rungcheck completion fish | source
  rungcheck completion powershell | Out-String | Invoke-Expression`,
		Action: a.completion,
	}
}

func (a *app) completion(c *cli.Context) error {
	script, err := completionScript(c.App, strings.Join(c.Args().Slice(), " "))
	if err != nil {
		return err
	}
	_, err = io.WriteString(a.Stdout, script)
	return err
}

// The scripts list the words themselves, in place of the %s. The library's own
// scripts run the half-typed command to get them, which here could probe a seller.
const (
	bashScript = `_rungcheck() {
  local choices word="${COMP_WORDS[COMP_CWORD]}"
  case "${COMP_WORDS[1]}" in
%s  esac
  if [[ $COMP_CWORD -eq 1 || $word == -* ]]; then
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
  fi
}
complete -o default -F _rungcheck rungcheck
`
	zshPreamble = `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
autoload -Uz bashcompinit && bashcompinit
`
	powerShellScript = `Register-ArgumentCompleter -Native -CommandName rungcheck -ScriptBlock {
  param($word, $line)
  $choices = switch ("$($line.CommandElements[1])") {
%s  }
  $choices.Split(' ') | Where-Object { $word -and $_.StartsWith($word) }
}
`
)

func completionScript(program *cli.App, shell string) (string, error) {
	bash := fmt.Sprintf(bashScript, completionCases(program, "    %s) choices=%q ;;\n", "*"))
	switch shell {
	case "bash":
		return bash, nil
	case "zsh":
		return zshPreamble + bash, nil
	case "fish":
		return program.ToFishCompletion()
	case "powershell":
		return fmt.Sprintf(powerShellScript, completionCases(program, "    %s { %q }\n", "default")), nil
	default:
		return "", errors.New("completion takes one shell: bash, zsh, fish or powershell")
	}
}

// completionCases writes a case for each command with its flags, and a last one, under
// the shell's word for any other, with the commands.
func completionCases(program *cli.App, caseFormat, anyOther string) string {
	var cases strings.Builder
	var commands []string
	for _, command := range program.VisibleCommands() {
		var flags []string
		for _, flag := range command.VisibleFlags() {
			flags = append(flags, "--"+flag.Names()[0])
		}
		commands = append(commands, command.Name)
		fmt.Fprintf(&cases, caseFormat, command.Name, strings.Join(flags, " "))
	}
	fmt.Fprintf(&cases, caseFormat, anyOther, strings.Join(commands, " "))
	return cases.String()
}
