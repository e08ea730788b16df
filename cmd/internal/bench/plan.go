package main

import (
	"fmt"
	"strings"
	"time"
)

// sheet is a media plan, with some lines for each seller.
func (b *bench) sheet(sellers, linesEach int, delay time.Duration) string {
	var sheet strings.Builder
	sheet.WriteString("name,url,products,budget,currency\n")
	for n, address := range strings.Fields(b.addresses(ordinary, delay, sellers)) {
		for line := range linesEach {
			products := productID(line) + ", " + productID(line+1)
			fmt.Fprintf(&sheet, "Seller %d,%s,%q,%d,USD\n", n, address, products, 50_000+1000*n)
		}
	}
	return sheet.String()
}

// planning checks a plan, and fails unless every line was scored.
func (b *bench) planning(name, sheet string, flags ...string) contender {
	c := b.rungcheck(name, append([]string{"plan", "-"}, flags...)...)
	c.stdin = sheet
	c.before = func() error { return b.setAside("plan") }
	return c
}

func (b *bench) plans() error {
	one := b.sheet(1, 1, distantDelay)
	many := b.sheet(25, 1, distantDelay)
	for _, flags := range [][]string{nil, {"--out", "plan"}} {
		command := strings.Join(append([]string{"plan"}, flags...), " ")
		contenders := []contender{b.planning("1 seller", one, flags...), b.planning("25 sellers", many, flags...)}
		results, err := b.measure(5, contenders...)
		if err != nil {
			return err
		}
		printFigures(command+", 100 ms a reply", contenders, results)
		b.hold(command+": 25 sellers as long as 1", results[1].over(results[0]), atMost(1.3, times))
	}
	if err := b.list("A small plan's folder", 5, b.planFolder(5, 1)); err != nil {
		return err
	}
	return b.list("The largest plan's folder", 1, b.planFolder(500, 4))
}

// planFolder makes a folder, and then works in it.
func (b *bench) planFolder(sellers, linesEach int) []contender {
	name := fmt.Sprintf("%d lines, %d sellers", sellers*linesEach, sellers)
	return []contender{
		b.planning(name, b.sheet(sellers, linesEach, 0), "--out", "plan"),
		b.rungcheck("  checked again", "plan", "plan"),
		b.rungcheck("  --offline", "plan", "plan", "--offline"),
	}
}
