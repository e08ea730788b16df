//go:build official

package command

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"rungcheck/fixtures/official"
	"rungcheck/rungs/drift"
)

func TestADraftIsValidUnderTheOfficialSchemas(t *testing.T) {
	for _, flags := range []string{"", "--brand acme.example --threshold 5000 --threshold unlimited"} {
		text, _ := writeDraft(t, flags)
		for _, release := range []string{"3.1", "3.2"} {
			compiler := drift.NewCompiler(os.DirFS(official.SchemaDir(t, release)))
			compiler.AssertFormat = true
			schema, err := compiler.Compile(drift.BaseURL + "governance/sync-plans-request.json")
			if err != nil {
				t.Fatal(err)
			}
			validate := func(text string) error {
				var request any
				if err := json.Unmarshal([]byte(text), &request); err != nil {
					t.Fatal(err)
				}
				return schema.Validate(request)
			}
			if err := validate(text); err != nil {
				t.Errorf("AdCP %s: %#v\n%s", release, err, text)
			}
			if validate(strings.ReplaceAll(text, "reallocation_threshold", "threshold")) == nil {
				t.Errorf("the schema of AdCP %s passes a draft with no threshold", release)
			}
		}
	}
}
