package acceptance

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A pattern below is an import path without "rungcheck/". With "/..." it covers what is under it too.

// layers lists the packages from the bottom up. A package may import from its own
// layer and from those before it. A new package must be given its place.
var layers = [][]string{
	{"fixtures/..."},
	{"wording", "version", "pattern", "plaintext", "typed", "table"},
	{"probe/adcp", "probe/auth", "probe/redact", "probe/identity", "probe/internal/lenient", "probe/internal/paging"},
	{"probe/evidence", "probe/internal/evidencetest"},
	{"probe/observe"},
	{"rungs/terms/..."},
	{"rungs/answers", "rungs/negotiation"},
	{"rungs"},
	{"rungs/diff", "rungs/drift", "rungs/live", "rungs/request"},
	{"rungs/plan"},
	{"report/internal/..."},
	{"report"},
	{"cmd/internal/files", "cmd/internal/scored"},
	{"cmd/internal/exhibit", "cmd/internal/sweepdir"},
	{"cmd/internal/saved"},
	// Nothing above this line can reach a seller.
	{"probe", "probe/internal/..."},
	{"probe/discovery/..."},
	{"cmd/internal/vet", "cmd/internal/secrets", "cmd/internal/demo"},
	{"cmd/internal/batch", "cmd/internal/roster", "cmd/internal/recheck"},
	{"cmd/internal/sweep", "cmd/internal/plandir"},
	{"cmd/internal/planner"},
	{"cmd/internal/ui/...", "cmd/internal/mcpserver"},
	{"cmd/internal/command"},
	{"cmd/rungcheck", "cmd/internal/bench/...", "cmd/internal/acceptance"},
}

// importers says who alone may import a package, outside tests.
var importers = map[string][]string{
	"fixtures/...":                          {"cmd/internal/demo", "cmd/internal/bench", "fixtures/..."},
	"rungs/...":                             {"rungs/...", "report/...", "cmd/..."},
	"report/...":                            {"report/...", "cmd/..."},
	"github.com/mark3labs/mcp-go/...":       {"probe", "probe/internal/...", "cmd/internal/mcpserver"},
	"golang.org/x/oauth2/...":               {"probe", "probe/internal/..."},
	"github.com/olekukonko/tablewriter/...": {"report/internal/..."},
	"github.com/urfave/cli/...":             {"cmd/internal/command"},
	"github.com/google/go-cmp/...":          {},
}

// pure lists the packages that only compute. They open no file and no connection.
var pure = []string{"probe/evidence", "probe/observe", "rungs/...", "report/..."}

type goPackage struct {
	ImportPath string
	Dir        string
	GoFiles    []string
	Imports    []string
}

func listPackages(t *testing.T) []goPackage {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Dir,GoFiles,Imports", "rungcheck/...")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var packages []goPackage
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	if len(packages) < len(layers) {
		t.Fatalf("only %d packages were listed", len(packages))
	}
	return packages
}

func matches(path string, patterns ...string) bool {
	path = strings.TrimPrefix(path, "rungcheck/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		parent, withChildren := strings.CutSuffix(pattern, "/...")
		return path == parent || withChildren && strings.HasPrefix(path, parent+"/")
	})
}

// layerOf returns -1 for a package that is in none, such as a library.
func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return matches(path, layer...) })
}

func TestImportsFollowTheLayers(t *testing.T) {
	for _, p := range listPackages(t) {
		if layerOf(p.ImportPath) < 0 {
			t.Errorf("%s is in no layer", p.ImportPath)
			continue
		}
		for _, imported := range p.Imports {
			if layerOf(imported) > layerOf(p.ImportPath) {
				t.Errorf("%s imports %s, from a later layer", p.ImportPath, imported)
			}
		}
	}
}

func TestEachLibraryStaysWhereItsJobIs(t *testing.T) {
	for _, p := range listPackages(t) {
		for _, imported := range p.Imports {
			for pattern, allowed := range importers {
				if matches(imported, pattern) && !matches(p.ImportPath, allowed...) {
					t.Errorf("%s imports %s, which is for %v", p.ImportPath, imported, allowed)
				}
			}
			if matches(p.ImportPath, pure...) && matches(imported, "os/...", "net") {
				t.Errorf("%s imports %s, but should only compute", p.ImportPath, imported)
			}
		}
	}
}

// Whoever is sent an exhibit checks it with code that cannot reach a seller, even through another package.
func TestSavedFilesOpenWithoutAnyClientOfASeller(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps",
		"rungcheck/cmd/internal/exhibit", "rungcheck/cmd/internal/saved")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	clients := []string{"probe", "fixtures/...", "github.com/mark3labs/mcp-go/...", "golang.org/x/oauth2/..."}
	for dependency := range strings.FieldsSeq(string(out)) {
		if matches(dependency, clients...) {
			t.Errorf("they depend on %s", dependency)
		}
	}
}

// mayNameFlags lists the packages that are the command line, or that run a program.
var mayNameFlags = []string{"cmd/internal/command", "cmd/internal/bench/...", "fixtures/official"}

// An exhibit's README tells a stranger how to check it, and so gives the commands.
const exhibitReadme = "rungcheck/cmd/internal/exhibit/readme.go"

func TestFlagsAreNamedOnlyByTheCommandLine(t *testing.T) {
	const commands = "probe|demo|score|answers|verify|buys|check|sweep|diff|history|plan|ui|mcp|rules|completion"
	commandLine := regexp.MustCompile("(^|[\\s\"`])--[a-z]+[a-z-]*\\b([^:]|$)|rungcheck (" + commands + `)\b`)
	for _, p := range listPackages(t) {
		if matches(p.ImportPath, mayNameFlags...) {
			continue
		}
		for _, name := range p.GoFiles {
			if p.ImportPath+"/"+name == exhibitReadme {
				continue
			}
			for _, text := range stringLiterals(t, filepath.Join(p.Dir, name)) {
				if commandLine.MatchString(text) {
					t.Errorf("%s/%s has %.200s; use a wording.Phrase", p.ImportPath, name, text)
				}
			}
		}
	}
}

func stringLiterals(t *testing.T, path string) []string {
	t.Helper()
	file, err := parser.ParseFile(gotoken.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var literals []string
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == gotoken.STRING {
			literals = append(literals, literal.Value)
		}
	}
	return literals
}
