package command

import (
	"path/filepath"
	"strings"
	"testing"
)

// Each folder in testdata/released holds what one released format stored, for a
// rung-2 seller whose answers document rung 4. They are never regenerated.
func TestWhatWasStoredStillOpens(t *testing.T) {
	folders, _ := filepath.Glob("testdata/released/*")
	if len(folders) == 0 {
		t.Fatal("there are no stored files")
	}
	for _, folder := range folders {
		for line, want := range map[string]string{
			"score $F/evidence.har":                           "Rung 2 (Propose)",
			"score $F/evidence.har --answers $F/answers.yaml": "rung 4 (Post-hoc) is documented",
			"diff $F/scorecard.json $F/evidence.har":          "rung 2 (Propose)",
			"diff $F/sweep $F/evidence.har":                   "rung 2 (Propose)",
			"history $F":                                      "Northgate Streaming",
		} {
			if screen, code := transcribe(t, line, map[string]string{"F": folder}); code != 0 || !strings.Contains(screen, want) {
				t.Errorf("%s in %s exits %d, without %q:\n%s", line, folder, code, want, screen)
			}
		}
	}
}
