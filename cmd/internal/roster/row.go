package roster

import (
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
)

// Row is a listing, and where its list is kept. The listing's own paths stay as they
// were written, so that its key does not depend on where a command is run from.
type Row struct {
	discovery.Listing
	Folder string
}

// Path returns where to find a file that the row names.
func (r Row) Path(written string) string {
	// An address is left whole, so that it is redacted when it is reported as missing.
	if written == "" || filepath.IsAbs(written) || strings.Contains(written, "://") {
		return written
	}
	return filepath.Join(r.Folder, written)
}

// locatedAuth returns the row's credentials, with the paths at which to find their files.
func (r Row) locatedAuth() auth.Spec {
	spec := r.Auth
	spec.Headers = slices.Clone(spec.Headers)
	spec.ClientCert = r.Path(spec.ClientCert)
	for _, secret := range spec.Secrets() {
		secret.File = r.Path(secret.File)
	}
	return spec
}

// files lists the files that the row names.
func (r Row) files() []string {
	spec := r.locatedAuth()
	paths := []string{r.Path(r.Answers), r.Path(r.Buy.Signed), spec.ClientCert}
	for _, secret := range spec.Secrets() {
		paths = append(paths, secret.File)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
