package command

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/report"
	"rungcheck/rungs"
)

func (a *app) answersCommand() *cli.Command {
	return &cli.Command{
		Name: "answers", Usage: "write a file for the seller's answers to the eight questions", ArgsUsage: "FILE.har",
		Description: `Writes commented YAML with this seller's open items. Fill it in on the call, and
give it to probe or score with --answers to get the documented rung.

Examples:
  rungcheck answers sales.har -o answers.yaml
  rungcheck score sales.har --answers answers.yaml`,
		Flags: []cli.Flag{outputFlag("write to this new `FILE` instead of standard output")},
		Action: func(c *cli.Context) error {
			path, err := oneArgument(c, "one evidence file")
			if err != nil {
				return err
			}
			target := outputPath(c)
			if files.HasContent(target) {
				return fmt.Errorf("%s already exists, and may hold answers; choose another name", target)
			}
			result, err := a.scoreFile(c, path, nil)
			if err != nil {
				return err
			}
			answers := rungs.OpenAnswers(result.Card)
			if recorded := result.Options.Answers; recorded != "" {
				if answers, err = rungs.ParseAnswers(recorded); err != nil {
					return err
				}
			}
			return a.write(target, func(w io.Writer) error { return report.WriteAnswers(w, answers, result.Card) })
		},
	}
}
