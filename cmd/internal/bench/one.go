package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// distantDelay is added to each reply where round trips are counted.
const distantDelay = 100 * time.Millisecond

// fetchers are the peers that fetch from a list of addresses, and do no more: the floor
// and, if it is installed, the script.
func (b *bench) fetchers(list string, concurrency int) []contender {
	atOnce := strconv.Itoa(concurrency)
	floor := contender{name: "floor: five bare POSTs", command: []string{b.path("floor"), atOnce}, stdin: list}
	if !b.peers {
		return []contender{floor}
	}
	script := contender{name: "MCP SDK script", command: []string{"node", "script.mjs", atOnce}, stdin: list}
	return []contender{floor, script}
}

// The places of the contenders in a comparison with the peers.
const (
	ours = iota
	floorPeer
	scriptPeer
	cliPeer
)

// probers are rungcheck and its peers, for one seller.
func (b *bench) probers(delay time.Duration) []contender {
	address := b.address(ordinary, delay)
	probe := b.saving("rungcheck probe", address, "--evidence", "one.har")
	return append([]contender{probe}, b.fetchers(address, 1)...)
}

// beside prints each peer's time beside rungcheck's.
func beside(title string, contenders []contender, results []figures) {
	rows := []string{figuresHead + "\tBeside rungcheck"}
	for i, c := range contenders {
		verdict := ""
		ratio := results[i].over(results[ours])
		if ratio > 1 {
			verdict = fmt.Sprintf("rungcheck is %.1f× as fast", ratio)
		} else if i != ours {
			verdict = fmt.Sprintf("rungcheck takes %.2f× as long", 1/ratio)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", c.name, results[i], verdict))
	}
	table(title, rows)
}

func (b *bench) oneSeller() error {
	contenders := b.probers(0)
	results, err := b.measure(21, contenders...)
	if err != nil {
		return err
	}
	if b.peers {
		cli := contender{name: "adcp CLI: get_products", command: []string{
			"node", filepath.Join("node_modules", "@adcp", "sdk", "bin", "adcp.js"), b.address(ordinary, 0),
			"get_products", `{"buying_mode":"wholesale"}`, "--protocol", "mcp", "--json",
		}}
		slow, err := b.measure(3, cli)
		if err != nil {
			return err
		}
		contenders = append(contenders, cli)
		results = append(results, slow...)
		b.hold("One seller: as fast as the script", results[scriptPeer].over(results[ours]), atLeast(20, times))
		b.hold("One seller: as fast as the adcp CLI", results[cliPeer].over(results[ours]), atLeast(300, times))
	}
	b.holdMemory("One seller: memory", results[ours], 30)
	beside("One seller (24 tools, 12 products)", contenders, results)
	return nil
}

// tripsBetween counts round trips from how much longer a run takes with distantDelay.
func tripsBetween(near, distant time.Duration) float64 {
	return float64(distant-near) / float64(distantDelay)
}

func (b *bench) roundTrips() error {
	near := b.probers(0)
	results, err := b.measure(5, slices.Concat(near, b.probers(distantDelay))...)
	if err != nil {
		return err
	}
	rows := []string{"\tNo delay\tWith it\tRound trips"}
	for i, c := range near {
		quick := results[i].wall
		slow := results[len(near)+i].wall
		trips := tripsBetween(quick, slow)
		rows = append(rows, fmt.Sprintf("%s\t%.3f s\t%.3f s\t%.1f", c.name, quick.Seconds(), slow.Seconds(), trips))
		if i == ours {
			b.hold("One seller: round trips in a row", math.Round(trips), atMost(4, plainCount))
		}
	}
	table("Round trips in a row, from 100 ms added to each reply", rows)
	return nil
}
