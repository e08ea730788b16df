package adcp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Line is a release without its patch or prerelease: 301 is 3.1. Zero is no release.
type Line int

// LineNames returns the lines whose rules are known, oldest first, as people write them: "3.1".
func LineNames() []string {
	names := make([]string, len(history))
	for i, edition := range history {
		names[i] = edition.line.String()
	}
	return names
}

// Latest returns the newest line whose rules are known.
func Latest() Line { return history[len(history)-1].line }

func (l Line) String() string { return fmt.Sprintf("%d.%d", l.Major(), l%100) }

// Major returns the line's major version: 3 for 3.1.
func (l Line) Major() int { return int(l / 100) }

// IsKnown reports whether the line's rules are known.
func (l Line) IsKnown() bool { return l == l.Known() }

// Known returns the newest known line that is not above l, or else the oldest.
func (l Line) Known() Line {
	known := history[0].line
	for _, edition := range history {
		if edition.line <= l {
			known = edition.line
		}
	}
	return known
}

// Release is an AdCP release as a seller writes it, such as "3.1" or "3.2-beta.5".
type Release string

// Line returns the release's line. A patch number is tolerated.
func (r Release) Line() Line {
	number, _, _ := strings.Cut(strings.TrimPrefix(string(r), "v"), "-")
	parts := strings.Split(number, ".")
	if len(parts) < 2 || len(parts) > 3 {
		return 0
	}
	major, majorErr := strconv.ParseUint(parts[0], 10, 6)
	minor, minorErr := strconv.ParseUint(parts[1], 10, 6)
	if majorErr != nil || minorErr != nil {
		return 0
	}
	return Line(major*100 + minor)
}

func (r Release) prerelease() string {
	_, label, _ := strings.Cut(string(r), "-")
	return label
}

// compare orders releases as semantic versions: a prerelease is below its release.
func (r Release) compare(other Release) int {
	if r.Line() != other.Line() {
		return cmp.Compare(r.Line(), other.Line())
	}
	switch {
	case r.prerelease() == other.prerelease():
		return 0
	case r.prerelease() == "":
		return 1
	case other.prerelease() == "":
		return -1
	}
	return slices.CompareFunc(strings.Split(r.prerelease(), "."), strings.Split(other.prerelease(), "."), compareLabels)
}

// compareLabels orders two parts of a prerelease, as numbers if both are.
func compareLabels(a, b string) int {
	numberA, errA := strconv.Atoi(a)
	numberB, errB := strconv.Atoi(b)
	if errA == nil && errB == nil {
		return cmp.Compare(numberA, numberB)
	}
	return cmp.Compare(a, b)
}

// Releases returns the well-formed releases in a list, highest first.
func Releases(list []string) []Release {
	var releases []Release
	for _, text := range list {
		if Release(text).Line() != 0 {
			releases = append(releases, Release(text))
		}
	}
	slices.SortStableFunc(releases, func(a, b Release) int { return b.compare(a) })
	return slices.Compact(releases)
}

// Pin returns the release to ask a seller for, exactly as it was advertised: the
// highest of the major version that we speak, even if its rules are not yet known,
// since a minor release only adds. It returns "" if none is left that was not rejected.
func Pin(advertised, rejected []Release) Release {
	var highest Release
	for _, release := range advertised {
		if release.Line().Major() != Latest().Major() || slices.Contains(rejected, release) {
			continue
		}
		if highest == "" || release.compare(highest) > 0 {
			highest = release
		}
	}
	return highest
}
