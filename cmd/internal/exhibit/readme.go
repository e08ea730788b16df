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

const readmeFormat = `This is a rungcheck exhibit: a schedule of a seller's terms for automated
buying, with the evidence that it follows from.

  Agent     %s
  Observed  %s
  Made by   rungcheck %s, rubric %d

Start with scorecard.pdf. Nothing was bought or changed.

  scorecard.pdf   the schedule, to sign
  scorecard.html  the schedule, with the technical findings
  scorecard.json  the same result, for programs
  evidence.har    the requests and replies, without secrets; a browser's
                  developer tools can open it
  answers.yaml    if present, the terms given in writing
  font.ttf        if present, a font that the PDF needs
  exhibit.json    the parties, and the version of this layout
  SHA256SUMS      a digest of each file

The exhibit's id is the SHA-256 of SHA256SUMS, so it covers every file.
To check the exhibit against the id in the contract, with no network, give
both to the "verify" command of rungcheck. Without rungcheck, unpack it:

  sha256sum SHA256SUMS      prints the id
  sha256sum -c SHA256SUMS   checks each file

An id shows that nothing has changed. It does not show that the seller
really said what is recorded: the seller's signature does. If you are the
seller, give this exhibit and your agent's address to the "recheck" command
before you sign. It compares the record with what your agent says now.
`
