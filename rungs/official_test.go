//go:build official

package rungs

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures/official"
	"rungcheck/probe/adcp"
)

type requestSchema struct {
	Properties map[string]struct{ Description string }
	Required   []string
}

// eachOfficialRequest visits the request schemas that the rules read, in the releases that the SDK has.
func eachOfficialRequest(t *testing.T, visit func(line adcp.Line, task string, schema requestSchema)) {
	t.Helper()
	visited := 0
	for _, line := range []adcp.Line{adcp.Line25, adcp.Line30, adcp.Line31, adcp.Line32} {
		for _, task := range writingTasksAnd(adcp.GetProducts) {
			file := strings.ReplaceAll(task, "_", "-") + "-request.json"
			text, err := os.ReadFile(filepath.Join(official.SchemaDir(t, line.String()), "media-buy", file))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			var schema requestSchema
			if err := errors.Join(err, json.Unmarshal(text, &schema)); err != nil {
				t.Fatal(err)
			}
			visit(line, task, schema)
			visited++
		}
	}
	if visited != 15 {
		t.Errorf("there were %d schemas", visited)
	}
}

func TestTheOfficialSchemasHaveTheReleasesArguments(t *testing.T) {
	eachOfficialRequest(t, func(line adcp.Line, task string, schema requestSchema) {
		arguments := adcp.ArgumentsOf(task, line)
		differences := argumentDifferences(arguments, slices.Sorted(maps.Keys(schema.Properties)))
		if !differences.IsZero() {
			t.Errorf("%s in %s %s", task, line, differences)
		}
		required := slices.Sorted(slices.Values(arguments.Required))
		if !slices.Equal(required, slices.Sorted(slices.Values(schema.Required))) {
			t.Errorf("%s in %s requires %v, not %v", task, line, schema.Required, arguments.Required)
		}
	})
}

func TestTheSpecificationsOwnDescriptionsAreNoDisclaimers(t *testing.T) {
	judged := []string{"paused", "plan_id", "governance_context", "revision", digestArgument, idempotencyKey}
	eachOfficialRequest(t, func(line adcp.Line, task string, schema requestSchema) {
		for _, name := range judged {
			if quoted := disclaimerIn([]string{schema.Properties[name].Description}); quoted != "" {
				t.Errorf("%s of %s in %s: %s", name, task, line, quoted)
			}
		}
	})
}
