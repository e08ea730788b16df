package main

import (
	"errors"
	"fmt"
	"os"
)

// brokenPromises is an answers file for a seller. Most of its products fall short of it.
const brokenPromises = `format_version: 1
seller: %s
actions:
  - {action: cancel, modes: requires_approval, done_within: 24 hrs, source: Insertion order, date: 2026-12-15}
cancellation:
  - {notice: 14 days, fee: percent_remaining, percent: 25%%, source: Insertion order, date: 2026-12-15}
`

// distinctTerms shows how time and memory grow up to the largest catalogue that is read.
func (b *bench) distinctTerms() error {
	fewer, err := b.termsCommands(manyTerms)
	if err != nil {
		return err
	}
	most, err := b.termsCommands(maximumTerms)
	if err != nil {
		return err
	}
	rows := []string{figuresHead}
	for i := range most {
		results, err := b.measure(3, fewer[i], most[i])
		if err != nil {
			return err
		}
		name := most[i].name
		rows = append(rows,
			fmt.Sprintf("%s, 5,000\t%s", name, results[0]),
			fmt.Sprintf("%s, 25,000\t%s", name, results[1]),
		)
		b.hold("25,000 terms, "+name+": as long as 5,000", results[1].over(results[0]), atMost(6, times))
		b.holdMemory("25,000 terms, "+name+": memory", results[1], 256)
	}
	table("Products that all have different terms", rows)
	return nil
}

// termsCommands is in the order in which the commands need each other's files.
func (b *bench) termsCommands(s shape) ([]contender, error) {
	address := b.address(s, 0)
	before := s.key() + "-before.har"
	after := s.key() + "-after.har"
	exhibit := s.key() + ".zip"
	answers := s.key() + ".yaml"
	writeErr := os.WriteFile(b.path(answers), fmt.Appendf(nil, brokenPromises, address), 0o600)
	probeErr := b.prepare(
		b.saving("a probe", address, "--evidence", before),
		b.saving("a probe", b.address(s.withHigherFees(), 0), "--evidence", after),
	)
	withAnswers := b.saving("exhibit with answers", address, "--exhibit", s.key()+"-answers.zip")
	withAnswers.command = append(withAnswers.command, "--answers", answers, "--budget", "90000")
	diff := b.rungcheck("diff", "diff", before, after, "--same-seller")
	diff.exit = 1 // every fee rose
	return []contender{
		b.rungcheck("PDF", "probe", address, "--format", "pdf"),
		b.saving("exhibit", address, "--exhibit", exhibit),
		b.rungcheck("verify", "verify", exhibit),
		diff,
		withAnswers,
		b.rungcheck("PDF with every finding", "probe", address, "--format", "pdf", "--verbose"),
	}, errors.Join(writeErr, probeErr)
}
