package adcp

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReleasesAreOrderedAsSemanticVersions(t *testing.T) {
	got := Releases([]string{"3.0", "3.1-rc.10", "3", "3.1-beta.7", "3.10", "x", "3.1", "3.1-rc.9", "3.2-beta.5", "3.1"})
	if diff := cmp.Diff([]Release{"3.10", "3.2-beta.5", "3.1", "3.1-rc.10", "3.1-rc.9", "3.1-beta.7", "3.0"}, got); diff != "" {
		t.Error(diff)
	}
}
