package exhibit

import (
	"fmt"

	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

const maxTargetBytes = 2000

// readme tells whoever is sent an exhibit what it is, and the commands that check it.
func readme(card *rungs.Scorecard) string {
	target := report.Clean(wording.Clip(card.Target, maxTargetBytes))
	observed := card.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC")
	return fmt.Sprintf(readmeFormat, target, observed, report.Clean(card.ToolVersion), card.RubricVersion)
}

const readmeFormat = `This is a rungcheck exhibit: a score of what a seller's agent published,
with the evidence that the score follows from.

  Agent     %s
  Observed  %s

Start with scorecard.pdf or scorecard.html. Nothing was bought or changed.

  scorecard.json  the same result, for programs
  evidence.har    the requests and replies, without secrets; a browser's
                  developer tools can open it
  answers.yaml    if present, written answers as the buyer recorded them
  font.ttf        if present, a font that the PDF needs
  exhibit.json    the version of this bundle's layout
  SHA256SUMS      a digest of each file

To check it, with no network:

  rungcheck verify FILE.zip

That checks the digests, scores the evidence again, draws the documents
again, and names anything that does not follow. It was made by rungcheck
%s, with rubric %d. Without rungcheck, unpack it and check the digests:

  sha256sum -c SHA256SUMS

A digest shows that a file is unchanged. It does not show that the seller
really said what is recorded. If you are the seller and disagree, compare
evidence.har with your own logs, or run "rungcheck probe" on your agent
with --exhibit and send the result back.
`
