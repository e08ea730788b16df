package sweep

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
)

// RegistrySource is the name that stands for the AdCP registry.
const RegistrySource = "registry"

// Source is what one or more sources of sellers held.
type Source struct {
	discovery.Result
	Name string // for people; it holds no secret
	// Digest identifies the sellers. Of the live registry it covers only the address,
	// since that may change while a sweep is under way.
	Digest string
}

// Sources says how to reach the sources that are not files.
type Sources struct {
	Stdin       io.Reader
	RegistryURL string
	Transport   http.RoundTripper
}

// Read reads each named source: the registry, "-" for standard input, a file, or an address.
func (s Sources) Read(ctx context.Context, names []string) (Source, error) {
	var results []discovery.Result
	var labels, identity []string
	for _, name := range names {
		result, label, err := s.read(ctx, name)
		if err != nil {
			return Source{}, err
		}
		for i, problem := range result.Problems {
			if len(names) > 1 && problem.Line != 0 {
				result.Problems[i].Cause = "in " + label + ", " + problem.Cause
			}
		}
		results, labels = append(results, result), append(labels, label)
		if name == RegistrySource {
			identity = append(identity, label)
			continue
		}
		for _, l := range result.Sellers {
			identity = append(identity, fmt.Sprintf("%s %q %q %q", l.Key(), l.Protocol, l.Governance, filepath.Base(l.Answers)))
		}
	}
	if len(labels) > 3 {
		labels = append(labels[:2], fmt.Sprintf("%d more", len(labels)-2))
	}
	slices.Sort(identity)
	return Source{discovery.Merge(results...), strings.Join(labels, ", "), fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(identity, "\n"))))}, nil
}

func (s Sources) read(ctx context.Context, name string) (result discovery.Result, label string, err error) {
	if name == RegistrySource {
		result, err = discovery.FetchRegistry(ctx, s.Transport, s.RegistryURL)
		return result, "the registry at " + redact.URL(s.RegistryURL), cmp.Or(ctx.Err(), err)
	}
	if !strings.Contains(name, "://") {
		result, err = ReadList(name, s.Stdin)
		if !errors.Is(err, fs.ErrNotExist) || slices.Contains([]string{".md", ".zip"}, filepath.Ext(name)) { // both are top-level domains too
			if name == "-" {
				return result, "standard input", err
			}
			return result, filepath.Base(name), err
		}
	}
	result, err = discovery.Read(strings.NewReader(name))
	if label = redact.URL(name); err != nil || len(result.Sellers) != 1 {
		return result, "", fmt.Errorf("there is no file %s, and it is not an address that can be swept; give a seller list, a domain, - for standard input, or %s", label, RegistrySource)
	}
	result.Sellers[0].Line = 0
	return result, label, nil
}

// ReadList reads a seller list or a saved registry from a file, or from stdin for "-".
// The paths of answers files are resolved against the list's folder.
func ReadList(path string, stdin io.Reader) (result discovery.Result, err error) {
	if path != "-" {
		result, err = files.Read(path, discovery.Read)
	} else if result, err = discovery.Read(stdin); err != nil {
		err = fmt.Errorf("cannot use standard input: %w", err)
	}
	for i, l := range result.Sellers {
		if l.Answers != "" && !filepath.IsAbs(l.Answers) {
			result.Sellers[i].Answers = filepath.Join(filepath.Dir(path), l.Answers)
		}
	}
	return result, err
}
