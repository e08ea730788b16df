package acceptance

import (
	"os/exec"
	"strings"
	"testing"
)

// Imports run cmd → report → rungs → probe/evidence ← probe, and each library stays where its job is.
func TestTheDirectionOfImports(t *testing.T) {
	const mcpGo, tablewriter, cli, goCmp = "github.com/mark3labs/mcp-go", "github.com/olekukonko/tablewriter", "github.com/urfave/cli", "github.com/google/go-cmp"
	forbidden := map[string][]string{
		"rungcheck/":               {goCmp},
		"rungcheck/cmd":            {tablewriter},
		"rungcheck/fixtures":       {"rungcheck/", mcpGo},
		"rungcheck/probe":          {"rungcheck/cmd", "rungcheck/report", "rungcheck/rungs", "rungcheck/fixtures", tablewriter, cli},
		"rungcheck/probe/evidence": {"rungcheck/probe$", "rungcheck/probe/observe", mcpGo, "net$", "os$"},
		"rungcheck/rungs":          {"rungcheck/cmd", "rungcheck/report", "rungcheck/probe$", "rungcheck/fixtures", mcpGo, tablewriter, cli, "net$", "os$"},
		"rungcheck/report":         {"rungcheck/cmd", "rungcheck/probe$", "rungcheck/fixtures", mcpGo, cli, "net$", "net/http"},
	}
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "rungcheck/...").Output()
	if err != nil || !strings.Contains(string(out), "rungcheck/rungs ") {
		t.Fatal(err, string(out))
	}
	for line := range strings.Lines(string(out)) {
		imports := strings.Fields(line)
		for scope, banned := range forbidden {
			for _, imported := range imports[1:] {
				for _, prefix := range banned {
					if strings.HasPrefix(imports[0], scope) && strings.HasPrefix(imported+"$", prefix) {
						t.Errorf("%s imports %s", imports[0], imported)
					}
				}
			}
		}
	}
}
