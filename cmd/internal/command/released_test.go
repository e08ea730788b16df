package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

// Each numbered folder in testdata/released holds what one released format stored for one seller.
// They are never regenerated. These tests ask that nothing in them is lost, and leave
// what it scores to the rubric's tests.
func forEachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Helper()
	folders, _ := filepath.Glob("testdata/released/[0-9]*")
	if len(folders) == 0 {
		t.Fatal("there are no stored files")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// checkHolds reports each value in stored JSON that is not the same in what was read from it.
func checkHolds(t *testing.T, pointer string, stored, read any) {
	t.Helper()
	switch stored := stored.(type) {
	case map[string]any:
		members, _ := read.(map[string]any)
		for name, value := range stored {
			checkHolds(t, pointer+"/"+name, value, members[name])
		}
	case []any:
		items, _ := read.([]any)
		if len(items) != len(stored) {
			t.Errorf("%s has %d items, and had %d", pointer, len(items), len(stored))
			return
		}
		for i, value := range stored {
			checkHolds(t, fmt.Sprintf("%s/%d", pointer, i), value, items[i])
		}
	default:
		if stored != read {
			t.Errorf("%s is %v, and was %v", pointer, read, stored)
		}
	}
}

func checkScorecardOpensWhole(t *testing.T, stored string) {
	t.Helper()
	var written bytes.Buffer
	for card, err := range rungs.ReadScorecards(strings.NewReader(stored)) {
		if err != nil {
			t.Fatal(err)
		}
		if err := report.WriteJSONLine(&written, card); err != nil {
			t.Fatal(err)
		}
	}
	members := decode[map[string]any](t, stored)
	delete(members, "listing") // these are a sweep's, and no part of the scorecard
	delete(members, "stamp")
	checkHolds(t, "", members, decode[any](t, written.String()))
}

func TestAStoredScorecardOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, folder string) {
		checkScorecardOpensWhole(t, readFile(t, folder, "scorecard.json"))
		path := filepath.Join(folder, "scorecard.json")
		shell{}.run(t, "diff", path, path).want(t, 0)
	})
}

// storedHAR is as much of a HAR file as these tests compare.
type storedHAR struct {
	Log struct {
		Entries []struct {
			Response struct{ Content struct{ Text string } }
		}
	}
}

func TestStoredEvidenceOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, folder string) {
		path := filepath.Join(folder, "evidence.har")
		record, err := files.Read(path, evidence.ReadHAR)
		if err != nil {
			t.Fatal(err)
		}
		entries := decode[storedHAR](t, readFile(t, path)).Log.Entries
		if len(record.Exchanges) != len(entries) {
			t.Fatalf("%d exchanges were read of %d", len(record.Exchanges), len(entries))
		}
		for i, entry := range entries {
			if record.Exchanges[i].Body != entry.Response.Content.Text {
				t.Errorf("the reply in exchange %d has changed", i+1)
			}
		}

		then := decode[map[string]any](t, readFile(t, folder, "scorecard.json"))
		now := decode[map[string]any](t, shell{}.run(t, "score", path, "--format", "json").want(t, 0).out)
		for _, fact := range []string{"target", "name", "status", "observed_at", "evidence_sha256", "calls"} {
			checkHolds(t, fact, then[fact], now[fact])
		}
	})
}

func TestStoredAnswersOpenWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, folder string) {
		answers := filepath.Join(folder, "answers.yaml")
		scored := shell{}.run(t, "score", filepath.Join(folder, "evidence.har"), "--answers", answers,
			"--format", "json").want(t, 0)
		sources := regexp.MustCompile(`(?m)^ +source: (\S.*)$`).FindAllStringSubmatch(readFile(t, answers), -1)
		if len(sources) == 0 {
			t.Fatal("the stored file has no written term")
		}
		for _, source := range sources {
			if !strings.Contains(scored.out, source[1]) {
				t.Errorf("the term from %q is not in the scorecard", source[1])
			}
		}
	})
}

func TestAStoredSweepOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, folder string) {
		dir := filepath.Join(folder, "sweep")
		manifest, err := sweepdir.ReadManifest(dir)
		if err != nil {
			t.Fatal(err)
		}
		again := t.TempDir()
		if err := manifest.Write(again); err != nil {
			t.Fatal(err)
		}
		stored := decode[any](t, readFile(t, dir, sweepdir.ManifestFile))
		checkHolds(t, "", stored, decode[any](t, readFile(t, again, sweepdir.ManifestFile)))

		history := shell{}.run(t, "history", folder).want(t, 0)
		for line := range strings.Lines(readFile(t, dir, sweepdir.ScorecardsFile)) {
			checkScorecardOpensWhole(t, line)
			seller := readCards(t, line)[0]
			history.want(t, 0, seller.Name)
			shell{}.run(t, "score", filepath.Join(dir, seller.Listing.Evidence)).want(t, 0, seller.Name)
		}
		shell{}.run(t, "diff", dir, dir).want(t, 0)
	})
}
