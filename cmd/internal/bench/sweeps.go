package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"rungcheck/cmd/internal/batch"
)

const (
	sweepDelay       = 50 * time.Millisecond
	sweepConcurrency = 256
)

// sweep writes a whole folder, and fails unless every seller was scored.
func (b *bench) sweep(name, folder string, s shape, delay time.Duration, count int) contender {
	atOnce := strconv.Itoa(sweepConcurrency)
	c := b.rungcheck(name, "sweep", "-", "--out", folder, "--allow-private", "--concurrency", atOnce)
	c.stdin = b.addresses(s, delay, count)
	c.before = func() error {
		defer settle()
		return b.setAside(folder)
	}
	c.after = func() error {
		defer settle()
		return checkAllScored(b.path(folder), count)
	}
	return c
}

func checkAllScored(folder string, count int) error {
	text, err := os.ReadFile(filepath.Join(folder, "sweep.json"))
	if err != nil {
		return err
	}
	var manifest struct {
		Found struct{ Statuses struct{ Scored int } }
	}
	if err := json.Unmarshal(text, &manifest); err != nil {
		return err
	}
	if scored := manifest.Found.Statuses.Scored; scored != count {
		return fmt.Errorf("only %d of %d sellers were scored", scored, count)
	}
	return nil
}

func (b *bench) sweepBesidePeers() error {
	sweep := b.sweep("rungcheck sweep", "sweep", ordinary, sweepDelay, 2000)
	contenders := append([]contender{sweep}, b.fetchers(sweep.stdin, sweepConcurrency)...)
	results, err := b.measure(3, contenders...)
	if err != nil {
		return err
	}
	b.hold("2,000 sellers: as long as bare HTTP", results[ours].over(results[floorPeer]), atMost(1.3, times))
	if b.peers {
		b.hold("2,000 sellers: as fast as the script", results[scriptPeer].over(results[ours]), atLeast(4, times))
	}
	b.holdMemory("2,000 sellers: memory", results[ours], 128)
	beside("2,000 sellers, 50 ms a reply, 256 at once; only rungcheck scores and saves", contenders, results)
	return b.sweepByDefault()
}

// sweepByDefault leaves the number at once as it is for a user who does not choose one.
func (b *bench) sweepByDefault() error {
	sweep := b.sweep("rungcheck sweep", "sweep", ordinary, sweepDelay, 500)
	sweep.command = b.rungcheck("", "sweep", "-", "--out", "sweep", "--allow-private").command
	contenders := append([]contender{sweep}, b.fetchers(sweep.stdin, batch.DefaultConcurrency)...)
	results, err := b.measure(3, contenders...)
	if err != nil {
		return err
	}
	beside(fmt.Sprintf("500 sellers, 50 ms a reply, %d at once", batch.DefaultConcurrency), contenders, results)
	return nil
}

func (b *bench) sweepAtScale() error {
	sizes := []struct {
		shape shape
		count int
	}{{ordinary, 20}, {ordinary, 10_000}, {longTools, 300}}
	var contenders []contender
	for _, size := range sizes {
		name := fmt.Sprintf("%d sellers with %s", size.count, size.shape.name)
		contenders = append(contenders,
			b.sweep(name, "sweep", size.shape, sweepDelay, size.count),
			b.rungcheck("  its diff with itself", "diff", "sweep", "sweep"),
		)
	}
	return b.list("Sweeps by size, 50 ms a reply, 256 at once", 1, contenders)
}

func (b *bench) history() error {
	sizes := []struct{ sweeps, sellers int }{{3, 20}, {6, 500}}
	var contenders []contender
	for _, size := range sizes {
		series := fmt.Sprint("series-", size.sellers)
		for n := range size.sweeps {
			folder := filepath.Join(series, strconv.Itoa(n))
			if err := b.prepare(b.sweep("a sweep", folder, ordinary, 0, size.sellers)); err != nil {
				return err
			}
		}
		name := fmt.Sprintf("history of %d sweeps of %d sellers", size.sweeps, size.sellers)
		contenders = append(contenders,
			b.rungcheck(name, "history", series),
			b.rungcheck("  as HTML", "history", series, "--format", "html"),
		)
	}
	return b.list("Sweeps over time", 3, contenders)
}
