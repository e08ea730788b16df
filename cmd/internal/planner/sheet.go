package planner

import (
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
)

// LinesOf returns a sheet's lines as a plan keeps them. The paths in the sheet start from
// the folder from, and are made to start from the folder to.
func LinesOf(sheet discovery.Plan, from, to string) []plandir.Line {
	lines := make([]plandir.Line, len(sheet.Lines))
	for i, read := range sheet.Lines {
		if from != to {
			read.Listing = withPathsMoved(read.Listing, from, to)
		}
		lines[i] = plandir.Line{Row: read.Line, Cells: discovery.CellsOf(read)}
		if read.Problem != nil {
			lines[i].Unread = causeOf(*read.Problem)
		}
	}
	return lines
}

func withPathsMoved(listing discovery.Listing, from, to string) discovery.Listing {
	listing.Auth.Headers = slices.Clone(listing.Auth.Headers)
	paths := []*string{&listing.Answers, &listing.Buy.Signed, &listing.Auth.ClientCert}
	for _, secret := range listing.Auth.Secrets() {
		paths = append(paths, &secret.File)
	}
	from, _ = files.Place(from)
	to, _ = files.Place(to)
	for _, path := range paths {
		if *path == "" || filepath.IsAbs(*path) || strings.Contains(*path, "://") {
			continue
		}
		*path = filepath.Join(from, *path)
		if relative, err := filepath.Rel(to, *path); err == nil { // there is none between two drives
			*path = filepath.ToSlash(relative)
		}
	}
	return listing
}

// Addresses holds, in memory, the addresses whose keys a plan does not keep.
type Addresses map[string]string

// Remember notes the addresses in a line, as it was typed.
func (a Addresses) Remember(line discovery.Cells) {
	for _, column := range []string{"url", "governance", string(auth.OAuthTokenURL)} {
		typed, err := probe.ParseURL(line[column])
		if err == nil && redact.URL(typed.String()) != typed.String() {
			a[addressMark(typed.String())] = typed.String()
		}
	}
}

// withKey returns an address as it was typed, if that is remembered.
func (a Addresses) withKey(address string) string {
	if typed, known := a[addressMark(address)]; known {
		return typed
	}
	return address
}

// addressMark is the same for an address with its key and without it.
func addressMark(address string) string { return identity.New(address, "", "").Address }
