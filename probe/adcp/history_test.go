package adcp

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The counts are those of the official request schemas, less the two version fields.
func TestEachLineHasTheArgumentsOfItsSchemas(t *testing.T) {
	type counts struct{ Expected, Required, Tolerated int }
	tasks := []string{GetProducts, CreateMediaBuy, UpdateMediaBuy, BuyProducts, AcceptProposal, ControlMediaBuy}
	want := map[string][]counts{
		"2.5": {{5, 0, 0}, {9, 5, 0}, {9, 0, 0}, {25, 6, 2}, {15, 4, 1}, {20, 4, 1}},
		"3.0": {{15, 1, 0}, {19, 5, 0}, {16, 3, 0}, {25, 6, 2}, {15, 4, 1}, {20, 4, 1}},
		"3.1": {{18, 1, 0}, {20, 5, 0}, {16, 3, 0}, {25, 6, 2}, {15, 4, 1}, {20, 4, 1}},
		"3.2": {{21, 1, 3}, {28, 5, 1}, {24, 3, 1}, {25, 6, 2}, {15, 4, 1}, {20, 4, 1}},
		"3.3": {{24, 1, 0}, {29, 5, 0}, {25, 3, 0}, {27, 6, 2}, {16, 4, 2}, {21, 4, 0}},
	}
	got := map[string][]counts{}
	var lines []Line
	for _, edition := range history {
		line := edition.line
		lines = append(lines, line)
		for _, task := range tasks {
			a := ArgumentsOf(task, line)
			got[line.String()] = append(got[line.String()], counts{len(a.Expected), len(a.Required), len(a.Tolerated)})
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !slices.IsSorted(lines) {
		t.Errorf("the lines are out of order: %v", LineNames())
	}
}

func TestAPrereleaseAndItsReleaseAreBothMeasuredFairly(t *testing.T) {
	beta := ArgumentsOf(BuyProducts, Line32).Expected
	released := slices.Concat(beta, []string{"name", "frequency_cap", "adcp_version"})
	for name, tc := range map[string]struct {
		line             Line
		declared         []string
		missing, foreign int
	}{
		"the beta's schema":             {Line32, beta, 0, 0},
		"the released schema":           {Line32, released, 0, 0},
		"the released schema in 3.3":    {Line33, released, 0, 0},
		"the beta's schema in 3.3":      {Line33, beta, 2, 0},
		"an experiment of its own line": {Line33, slices.Concat(released, []string{"lineage_reason"}), 0, 0},
		"an experiment of a later line": {Line32, slices.Concat(released, []string{"lineage_reason"}), 0, 1},
	} {
		arguments := ArgumentsOf(BuyProducts, tc.line)
		missing := arguments.Missing(tc.declared)
		foreign := arguments.Foreign(tc.declared)
		if len(missing) != tc.missing || len(foreign) != tc.foreign {
			t.Errorf("%s lacks %v and adds %v", name, missing, foreign)
		}
	}
}

func TestOnlyANameWithNoMeaningCanWrapTheArguments(t *testing.T) {
	for name, want := range map[string]bool{
		"req": true, "params": true, "refine": false, "brand_manifest": false, "criteria": false,
		"frequency_cap": false,
	} {
		if IsWrapper(name) != want {
			t.Errorf("IsWrapper(%q) is not %v", name, want)
		}
	}
}
