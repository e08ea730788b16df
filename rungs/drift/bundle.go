// Package drift validates a seller's replies in full against an official AdCP
// schema bundle that the user has, and reports each drift once, at its most
// specific cause. A drift never moves the rung.
package drift

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// replySchemas names the schema of each reply that is validated.
var replySchemas = map[string]string{
	adcp.GetCapabilities: "protocol/get-adcp-capabilities-response.json",
	adcp.GetProducts:     "media-buy/get-products-response.json",
	adcp.ListProducts:    "media-buy/list-products-response.json",
}

// Bundle is one release's schemas.
type Bundle struct {
	name    string
	schemas map[string]*jsonschema.Schema // by task
}

// Open compiles the reply schemas in a release's folder. Nothing outside it is read.
func Open(folder fs.FS) (*Bundle, error) {
	if err := checkHoldsOneRelease(folder); err != nil {
		return nil, err
	}
	b := &Bundle{name: bundleName(folder), schemas: map[string]*jsonschema.Schema{}}
	compiler := NewCompiler(folder)
	for task, file := range replySchemas {
		if _, err := fs.Stat(folder, file); err != nil {
			continue // an older release
		}
		schema, err := compiler.Compile(BaseURL + file)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be used (%w); get the bundle again", file, innermost(err))
		}
		b.schemas[task] = schema
	}
	return b, nil
}

// checkHoldsOneRelease looks for the one schema that every release has.
func checkHoldsOneRelease(folder fs.FS) error {
	wanted := replySchemas[adcp.GetProducts]
	if _, err := fs.Stat(folder, wanted); err == nil {
		return nil
	}
	inReleases, _ := fs.Glob(folder, "[0-9]*/"+wanted)
	if len(inReleases) == 0 {
		return fmt.Errorf("it has no %s; name the folder of one release's official schemas", wanted)
	}
	lastRelease, _, _ := strings.Cut(inReleases[len(inReleases)-1], "/")
	return fmt.Errorf("it holds several releases; name one of its folders, such as %s", lastRelease)
}

// bundleName names the release, if the folder's index gives it.
func bundleName(folder fs.FS) string {
	var index struct {
		Version string `json:"adcp_version"`
	}
	text, err := fs.ReadFile(folder, "index.json")
	if err != nil || json.Unmarshal(text, &index) != nil || index.Version == "" {
		return "the given bundle"
	}
	return "AdCP " + wording.Clip(index.Version, 40)
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// BaseURL is what a compiler from NewCompiler takes a bundle's folder to be.
const BaseURL = "bundle:///"

// NewCompiler returns a compiler that reads the official schemas from a folder,
// and from nowhere else.
func NewCompiler(folder fs.FS) *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		file, inBundle := strings.CutPrefix(address, BaseURL)
		if !inBundle {
			return nil, fmt.Errorf("%s is not in the bundle", address)
		}
		text, err := fs.ReadFile(folder, path.Clean(file))
		if err != nil {
			return nil, err
		}
		var schema any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&schema); err != nil {
			return nil, fmt.Errorf("%s is not JSON", file)
		}
		adapt(schema)
		text, err = json.Marshal(schema)
		return io.NopCloser(bytes.NewReader(text)), err
	}
	return compiler
}

// adapt points a schema's refs into the bundle, and rewrites the patterns whose
// lookaheads Go's regexp refuses.
func adapt(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			adapt(item)
		}
	case map[string]any:
		for _, annotation := range []string{"$id", "description"} {
			if _, isText := node[annotation].(string); isText {
				delete(node, annotation)
			}
		}
		if ref, ok := node["$ref"].(string); ok && !strings.HasPrefix(ref, "#") {
			if _, versioned, found := strings.Cut(ref, "/schemas/"); found {
				_, file, _ := strings.Cut(versioned, "/")
				node["$ref"] = BaseURL + file
			}
		}
		if pattern, ok := node["pattern"].(string); ok {
			if strings.HasPrefix(pattern, "^P(?!$)") { // a duration, which must be more than its P
				pattern = strings.Replace(pattern, "(?!$)", "", 1)
				node["minLength"] = 2
			}
			node["pattern"] = pattern
			if _, err := regexp.Compile(pattern); err != nil {
				delete(node, "pattern") // better unchecked than the whole bundle unusable
			}
		}
		for _, member := range node {
			adapt(member)
		}
	}
}
