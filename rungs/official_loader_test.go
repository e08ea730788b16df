//go:build official

package rungs_test

import (
	"os"
	"testing"

	"rungcheck/fixtures/official"
	"rungcheck/rungs"
	"rungcheck/rungs/drift"
)

func init() {
	rungs.OfficialValidator = func(t *testing.T, release, file string) func(any) bool {
		t.Helper()
		schema, err := drift.NewCompiler(os.DirFS(official.SchemaDir(t, release))).Compile(drift.BaseURL + file)
		if err != nil {
			t.Fatal(err)
		}
		return func(value any) bool { return schema.Validate(value) == nil }
	}
}
