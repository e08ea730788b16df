package roster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// The sources that are neither a file nor an address.
const (
	RegistrySource = "registry"
	stdinSource    = "-"
)

// maxLabels is how many sources a Source's name spells out.
const maxLabels = 3

// Source is what one or more sources of sellers held.
type Source struct {
	discovery.Result
	Rows []Row  // the result's sellers
	Name string // for people; it holds no secret
	// Digest identifies the sellers. Of the live registry it covers only the address,
	// since its listings may change while a sweep is under way.
	Digest string
}

// Sources says how to reach each kind of source.
type Sources struct {
	Inputs *files.Inputs
	Stdin  io.Reader

	Registry  discovery.Registry
	Transport http.RoundTripper // for the registry
}

// Read reads each named source: the registry, "-" for standard input, a file, or an address.
func (s Sources) Read(ctx context.Context, names []string) (Source, error) {
	var results []discovery.Result
	var labels, identities []string
	folders := map[string]string{} // of the first source with each seller, by its key
	for _, name := range names {
		result, label, err := s.read(ctx, name)
		if err != nil {
			return Source{}, err
		}
		if len(names) > 1 {
			nameSource(result.Problems, label)
		}
		results = append(results, result)
		labels = append(labels, label)
		if name == RegistrySource {
			identities = append(identities, label)
			continue
		}
		for _, row := range result.Sellers {
			key := row.Key()
			folders[key] = cmp.Or(folders[key], filepath.Dir(name))
			governance := row.Governance
			if redact.IsGuessable(governance) {
				governance = redact.URL(governance) // the digest is stored
			}
			identity := fmt.Sprintf("%s %q %q %q", row.LooseKey(), row.Protocol, governance, filepath.Base(row.Answers))
			identities = append(identities, identity)
		}
	}
	slices.Sort(identities)
	source := Source{
		Result: discovery.Merge(results...),
		Name:   joinLabels(labels),
		Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(identities, "\n")))),
	}
	for _, listing := range source.Sellers {
		source.Rows = append(source.Rows, s.Row(listing, folders[listing.Key()]))
	}
	return source, nil
}

func joinLabels(labels []string) string {
	if len(labels) <= maxLabels {
		return strings.Join(labels, ", ")
	}
	shown := labels[:maxLabels-1]
	return fmt.Sprintf("%s, %d more", strings.Join(shown, ", "), len(labels)-len(shown))
}

// nameSource says which of several lists a line is in.
func nameSource(problems []discovery.Problem, label string) {
	for i, problem := range problems {
		if problem.Line != 0 {
			problems[i].Source = label
		}
	}
}

func (s Sources) read(ctx context.Context, name string) (result discovery.Result, label string, err error) {
	switch {
	case name == RegistrySource:
		result, err = discovery.FetchRegistry(ctx, s.Transport, s.Registry)
		return result, "the registry at " + redact.URL(s.Registry.URL), cmp.Or(ctx.Err(), err)
	case name == stdinSource:
		result, err = s.openList(name)
		return result, "standard input", err
	case strings.Contains(name, "://"):
		return readAddress(name)
	}
	result, err = s.openList(name)
	// These extensions are top-level domains too, but a missing file is far likelier.
	meantAsFile := slices.Contains([]string{".md", ".zip"}, filepath.Ext(name))
	if errors.Is(err, fs.ErrNotExist) && !meantAsFile {
		return readAddress(name)
	}
	return result, filepath.Base(name), err
}

func readAddress(address string) (result discovery.Result, label string, err error) {
	label = redact.URL(address)
	result, err = discovery.Read(strings.NewReader(address))
	if err != nil || len(result.Sellers) != 1 {
		return result, "", wording.Errorf("there is no file %s, and it is not an address that can be swept; "+
			"give a seller list, a domain, - for standard input, or %s", label, RegistrySource)
	}
	result.Sellers[0].Line = 0
	return result, label, nil
}

// ReadList reads a seller list or a saved registry from a file, or from standard input for "-".
func (s Sources) ReadList(path string) (Source, error) {
	result, err := s.openList(path)
	if err != nil {
		return Source{}, err
	}
	source := Source{Result: result}
	for _, listing := range result.Sellers {
		source.Rows = append(source.Rows, s.Row(listing, filepath.Dir(path)))
	}
	return source, nil
}

func (s Sources) openList(path string) (discovery.Result, error) {
	if path != stdinSource {
		return files.ReadInput(s.Inputs, path, discovery.Read)
	}
	result, err := discovery.Read(s.Stdin)
	if err != nil {
		return result, wording.Errorf("cannot use standard input: %s", err)
	}
	return result, nil
}

// Row places a listing in its list's folder. The files that it names count as inputs,
// even if the row proves unusable.
func (s Sources) Row(listing discovery.Listing, folder string) Row {
	row := Row{Listing: listing, Folder: folder}
	s.Inputs.Add(row.files()...)
	return row
}
