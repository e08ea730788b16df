package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// planning checks a plan, and fails unless every line was scored.
func (b *bench) planning(name string, count int, delay time.Duration, flags ...string) contender {
	sheet := "name,url,products,budget,currency\n"
	for n, address := range strings.Fields(b.addresses(ordinary, delay, count)) {
		sheet += fmt.Sprintf("Seller %d,%s,\"ctv_00001, ctv_00002\",%d,USD\n", n, address, 50_000+1000*n)
	}
	c := b.rungcheck(name, append([]string{"plan", "-"}, flags...)...)
	c.stdin = sheet
	c.before = func() error { return os.RemoveAll(b.path("plan")) }
	return c
}

func (b *bench) wholePlan() error {
	const (
		delay   = 100 * time.Millisecond
		sellers = 25
	)
	contenders := []contender{
		b.planning("plan, 1 seller", 1, delay),
		b.planning("plan, 25 sellers", sellers, delay),
		b.planning("plan --out, 1 seller", 1, delay, "--out", "plan"),
		b.planning("plan --out, 25 sellers", sellers, delay, "--out", "plan"),
	}
	results, err := b.measure(9, contenders...)
	if err != nil {
		return err
	}
	rows := []string{figuresHead + "\tBeside one seller"}
	for i, c := range contenders {
		alone := results[i-i%2].wall // each pair starts with one seller
		rows = append(rows, fmt.Sprintf("%s\t%s\t%.2f×", c.name, results[i], float64(results[i].wall)/float64(alone)))
	}
	table("A plan, 100 ms a reply", rows)
	return nil
}
