package adcp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Release is an AdCP release as a seller writes it, such as "3.1" or "3.2-beta.5".
type Release string

// Line is a release without its prerelease: 301 is 3.1. Zero is no release.
type Line int

// The release lines whose rules are known.
const (
	Line25 Line = 205
	Line30 Line = 300
	Line31 Line = 301
	Line32 Line = 302
)

// KnownLines lists them, oldest first.
var KnownLines = []Line{Line25, Line30, Line31, Line32}

func (l Line) String() string { return fmt.Sprintf("%d.%d", l/100, l%100) }

// Known returns the newest known line that is not above l.
func (l Line) Known() Line {
	known := KnownLines[0]
	for _, line := range KnownLines {
		if line <= l {
			known = line
		}
	}
	return known
}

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

// compare orders releases as semantic versions: a prerelease is below its release.
func (r Release) compare(other Release) int {
	_, a, _ := strings.Cut(string(r), "-")
	_, b, _ := strings.Cut(string(other), "-")
	if byLine := cmp.Compare(r.Line(), other.Line()); byLine != 0 || a == "" || b == "" {
		return cmp.Or(byLine, cmp.Compare(len(b), len(a)))
	}
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		m, xErr := strconv.Atoi(x)
		n, yErr := strconv.Atoi(y)
		if xErr == nil && yErr == nil {
			return cmp.Compare(m, n)
		}
		return cmp.Compare(x, y)
	})
}

// Releases returns the well-formed releases in a list, highest first.
func Releases(list []string) (releases []Release) {
	for _, text := range list {
		if Release(text).Line() != 0 {
			releases = append(releases, Release(text))
		}
	}
	slices.SortStableFunc(releases, func(a, b Release) int { return b.compare(a) })
	return slices.Compact(releases)
}
