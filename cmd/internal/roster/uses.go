package roster

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
)

// Use is one of the user's variables or files, and an origin that a list would use it at.
type Use struct {
	Origin string
	Secret string // "$NAME", or a file's whole path
}

func (u Use) line() string { return fmt.Sprintf("%s %q\n", u.Origin, u.Secret) }

// Allowed is the path of the file that holds the uses that the user has agreed to, one a line.
type Allowed string

// Lacks returns the uses in the rows that have not been agreed to. Those on this computer need not be.
func (a Allowed) Lacks(rows []Row) []Use {
	uses := map[string]Use{}
	for _, row := range rows {
		for _, use := range row.uses() {
			uses[use.line()] = use
		}
	}
	known, _ := os.ReadFile(string(a)) // without it, the user is asked again
	for line := range strings.Lines(string(known)) {
		delete(uses, line)
	}
	return slices.SortedFunc(maps.Values(uses), func(a, b Use) int { return cmp.Compare(a.line(), b.line()) })
}

// Add remembers uses.
func (a Allowed) Add(uses []Use) error {
	var lines strings.Builder
	for _, use := range uses {
		lines.WriteString(use.line())
	}
	if err := os.MkdirAll(filepath.Dir(string(a)), 0o700); err != nil {
		return files.CannotWrite(string(a), err)
	}
	file, err := os.OpenFile(string(a), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return files.CannotWrite(string(a), err)
	}
	_, err = file.WriteString(lines.String())
	return files.CannotWrite(string(a), cmp.Or(err, file.Close()))
}

func (r Row) uses() []Use {
	spec := r.locatedAuth()
	var uses []Use
	for _, secret := range spec.Secrets() {
		name := "$" + secret.Env
		if secret.File != "" {
			name, _ = files.Place(secret.File)
		}
		addresses := []string{r.URL}
		if secret == &spec.OAuthSecret || secret == &spec.ClientKey {
			addresses = append(addresses, spec.OAuthTokenURL)
		}
		for _, address := range addresses {
			u, err := probe.ParseURL(address)
			if err == nil && !identity.IsLoopback(u.Hostname()) {
				uses = append(uses, Use{Origin: redact.OriginOf(u.String()), Secret: name})
			}
		}
	}
	return uses
}
