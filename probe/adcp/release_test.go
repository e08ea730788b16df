package adcp

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReleasesAreOrderedAsSemanticVersions(t *testing.T) {
	got := Releases([]string{
		"3.0", "3.1-rc.10", "3", "3.1-beta.7", "3.10", "x", "3.1", "3.1-rc.9", "3.2-beta.5", "3.1",
	})
	want := []Release{"3.10", "3.2-beta.5", "3.1", "3.1-rc.10", "3.1-rc.9", "3.1-beta.7", "3.0"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheHighestAdvertisedReleaseIsAskedFor(t *testing.T) {
	for _, tc := range []struct {
		advertised, rejected []Release
		want                 Release
	}{
		{advertised: []Release{"3.0", "3.3"}, want: "3.3"},
		{advertised: []Release{"3.0", "3.40"}, want: "3.40"},
		{advertised: []Release{"3.3-rc.4", "3.2"}, want: "3.3-rc.4"},
		{advertised: []Release{"3.1", "9.0"}, want: "3.1"},
		{advertised: []Release{"3.0", "3.3"}, rejected: []Release{"3.3"}, want: "3.0"},
		{advertised: []Release{"2.5"}, want: ""},
	} {
		if got := Pin(tc.advertised, tc.rejected); got != tc.want {
			t.Errorf("of %v less %v, asked for %q, want %q", tc.advertised, tc.rejected, got, tc.want)
		}
	}
}

func TestAnUnknownLineIsScoredAsTheNewestBelowIt(t *testing.T) {
	for line, want := range map[Line]Line{100: Line25, 206: Line25, Line31: Line31, Latest() + 1: Latest()} {
		if got := line.Known(); got != want || line.IsKnown() != (line == want) {
			t.Errorf("%s is scored as %s, want %s", line, got, want)
		}
	}
}
