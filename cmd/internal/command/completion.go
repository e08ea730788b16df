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
		Name: "completion", Usage: "print a script that completes commands and flags", ArgsUsage: "bash|zsh|fish|powershell",
		Description: `Put one of these in your shell's start-up file:
  eval "$(rungcheck completion bash)"
  eval "$(rungcheck completion zsh)"
  rungcheck completion fish | source
  rungcheck completion powershell | Out-String | Invoke-Expression`,
		Action: func(c *cli.Context) error {
			script, err := completionScript(c.App, strings.Join(c.Args().Slice(), " "))
			if err == nil {
				_, err = io.WriteString(a.Stdout, script)
			}
			return err
		},
	}
}

// completionScript lists the words in the script itself. The library's own scripts
// run the half-typed command to get them, which here could probe a seller.
func completionScript(program *cli.App, shell string) (string, error) {
	// cases writes a line for each command with its flags, and a last one for none.
	cases := func(line, otherwise string) string {
		var lines strings.Builder
		var names []string
		for _, command := range program.VisibleCommands() {
			var flags []string
			for _, flag := range command.VisibleFlags() {
				flags = append(flags, "--"+flag.Names()[0])
			}
			names = append(names, command.Name)
			fmt.Fprintf(&lines, line, command.Name, strings.Join(flags, " "))
		}
		return lines.String() + fmt.Sprintf(line, otherwise, strings.Join(names, " "))
	}
	bash := `_rungcheck() {
  local choices word="${COMP_WORDS[COMP_CWORD]}"
  case "${COMP_WORDS[1]}" in
` + cases("    %s) choices=%q ;;\n", "*") + `  esac
  if [[ $COMP_CWORD -eq 1 || $word == -* ]]; then
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
  fi
}
complete -o default -F _rungcheck rungcheck
`
	switch shell {
	case "bash":
		return bash, nil
	case "zsh":
		return "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }\nautoload -Uz bashcompinit && bashcompinit\n" + bash, nil
	case "fish":
		return program.ToFishCompletion()
	case "powershell":
		return `Register-ArgumentCompleter -Native -CommandName rungcheck -ScriptBlock {
  param($word, $line)
  $choices = switch ("$($line.CommandElements[1])") {
` + cases("    %s { %q }\n", "default") + `  }
  $choices.Split(' ') | Where-Object { $word -and $_.StartsWith($word) }
}
`, nil
	}
	return "", errors.New("completion takes one shell: bash, zsh, fish or powershell")
}
