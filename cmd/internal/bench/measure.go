package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"text/tabwriter"
	"time"
)

const figuresHead = "\tWall\tCPU\tMemory"

// figures are the medians of a contender's runs, and the highest memory of any.
type figures struct {
	wall, cpu time.Duration
	peak      int64 // bytes; 0 where the system does not say
}

func (f figures) mebibytes() float64 { return float64(f.peak) / (1 << 20) }

// over returns this time as a multiple of another.
func (f figures) over(other figures) float64 { return float64(f.wall) / float64(other.wall) }

func (f figures) String() string {
	memory := "-"
	if f.peak > 0 {
		memory = fmt.Sprintf("%.0f MiB", f.mebibytes())
	}
	return fmt.Sprintf("%.3f s\t%.3f s\t%s", f.wall.Seconds(), f.cpu.Seconds(), memory)
}

// measure runs the contenders in turns, so that a change in the machine's load falls on all alike.
func (b *bench) measure(runs int, contenders ...contender) ([]figures, error) {
	samples := make([][]figures, len(contenders))
	for range cmp.Or(b.runs, runs) {
		for i, c := range contenders {
			sample, err := b.once(c)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			samples[i] = append(samples[i], sample)
		}
	}
	results := make([]figures, len(contenders))
	for i, s := range samples {
		results[i] = summarise(s)
	}
	return results, nil
}

// prepare runs contenders once, for the files that they leave.
func (b *bench) prepare(contenders ...contender) error {
	for _, c := range contenders {
		if _, err := b.once(c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// list measures contenders, and prints their figures.
func (b *bench) list(title string, runs int, contenders []contender) error {
	results, err := b.measure(runs, contenders...)
	if err == nil {
		printFigures(title, contenders, results)
	}
	return err
}

func summarise(samples []figures) (f figures) {
	var walls, cpus []time.Duration
	for _, s := range samples {
		walls = append(walls, s.wall)
		cpus = append(cpus, s.cpu)
		f.peak = max(f.peak, s.peak)
	}
	f.wall = median(walls)
	f.cpu = median(cpus)
	return f
}

func median(taken []time.Duration) time.Duration {
	slices.Sort(taken)
	return (taken[(len(taken)-1)/2] + taken[len(taken)/2]) / 2
}

func (b *bench) once(c contender) (figures, error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return figures{}, err
		}
	}
	var complaints bytes.Buffer
	process := exec.CommandContext(b.ctx, c.command[0], c.command[1:]...)
	process.Dir = b.dir
	process.Stderr = &complaints
	// The adcp CLI would read its user's settings, and go to the network.
	process.Env = append(os.Environ(), "HOME="+b.dir, "ADCP_SKIP_VERSION_CHECK=1", tokenVariable+"="+token)
	started := time.Now()
	err := c.run(process)
	wall := time.Since(started)
	if err != nil {
		return figures{}, fmt.Errorf("%w\n%.2000s", err, complaints.String())
	}
	if c.after != nil {
		err = c.after()
	}
	state := process.ProcessState
	return figures{wall: wall, cpu: state.UserTime() + state.SystemTime(), peak: peakMemory(state)}, err
}

func printFigures(title string, contenders []contender, results []figures) {
	rows := []string{figuresHead}
	for i, c := range contenders {
		rows = append(rows, fmt.Sprintf("%s\t%s", c.name, results[i]))
	}
	table(title, rows)
}

// table prints rows whose cells are split by tabs.
func table(title string, rows []string) {
	fmt.Printf("\n%s\n", title)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(out, "  "+row)
	}
	_ = out.Flush()
}
