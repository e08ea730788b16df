package command

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/scored"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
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
			file, err := answersToFillIn(result)
			if err != nil {
				return err
			}
			return a.write(target, func(w io.Writer) error {
				_, err := io.WriteString(w, report.AnswersFile(file, result.Card, report.Options{Reader: terminal}))
				return err
			})
		},
	}
}

// answersToFillIn returns the answers that a saved file holds, or else blank ones.
func answersToFillIn(result scored.Result) (*answers.File, error) {
	if result.Options.Answers == "" {
		return rungs.OpenAnswers(result.Card), nil
	}
	return answers.Parse(result.Options.Answers)
}
