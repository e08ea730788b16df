package adcp

import (
	"slices"
	"testing"
)

func TestWhichTasksMutate(t *testing.T) {
	reads := []string{GetProducts, ListAccounts, GetMediaBuys, "check_governance", "si_get_offering"}
	writes := slices.Concat(CommittingTasks(), ChangingTasks(), []string{
		SyncGovernance, "build_creative", "calibrate_content", "comply_test_controller", "verify_brand_claim",
	})
	unknown := []string{"health", "get", "build_info"}
	for _, task := range slices.Concat(reads, writes, unknown) {
		if Reads(task) != slices.Contains(reads, task) || Mutates(task) != slices.Contains(writes, task) {
			t.Errorf("%s: reads %v, mutates %v", task, Reads(task), Mutates(task))
		}
	}
}
