package main

import (
	"fmt"
	"slices"
	"strings"
)

func (b *bench) commands() error {
	for _, s := range []shape{small, large, longTools} {
		// This sweep is for the diff. It also has the sellers encode their replies before anything is timed.
		if err := b.prepare(b.sweep("a sweep", "new", s, 0, 5)); err != nil {
			return err
		}
		if err := b.list("Each command, with "+s.name, 3, b.everyCommand(s)); err != nil {
			return err
		}
	}
	return nil
}

// everyCommand is in the order in which the commands need each other's files.
func (b *bench) everyCommand(s shape) []contender {
	address := b.address(s, 0)
	var contenders []contender
	for _, format := range []string{"table", "json", "markdown", "html", "pdf", "csv", "email"} {
		contenders = append(contenders, b.rungcheck("probe --format "+format, "probe", address, "--format", format))
	}
	probeFive := append([]string{"probe"}, strings.Fields(b.addresses(s, 0, 5))...)
	asBuyer := []string{address, "--token-env", tokenVariable, "--account", account}
	buys := b.rungcheck(fmt.Sprintf("buys, %d of them", s.buys), append([]string{"buys"}, asBuyer...)...)
	check := b.rungcheck("check", slices.Concat([]string{"check", "--request", "-"}, asBuyer)...)
	check.stdin = pauseRequest
	return append(contenders,
		b.rungcheck("probe --verbose", "probe", address, "--verbose"),
		b.saving("probe --evidence", address, "--evidence", "seller.har"),
		b.saving("probe --exhibit", address, "--exhibit", "seller.zip"),
		b.rungcheck("probe, 5 sellers", probeFive...),
		b.rungcheck("score", "score", "seller.har"),
		b.rungcheck("score, 2 files", "score", "seller.har", "seller.zip"),
		b.rungcheck("answers", "answers", "seller.har"),
		b.rungcheck("verify", "verify", "seller.zip"),
		b.rungcheck("recheck", "recheck", "seller.zip", address),
		buys,
		check,
		b.sweep("sweep, 5 sellers", "old", s, 0, 5),
		b.rungcheck("diff of two such sweeps", "diff", "old", "new"),
		b.scoreOverMCP(address),
		b.inThePage(address),
	)
}
