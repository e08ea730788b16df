package version

import "testing"

func TestOnlyALaterFormatIsRefused(t *testing.T) {
	for _, found := range []int{1, 2} {
		if err := CheckFormat("exhibit", found, 2); err != nil {
			t.Errorf("format %d: %v", found, err)
		}
	}
	const want = "it is in exhibit format 3, and this rungcheck reads up to 2; upgrade rungcheck"
	if err := CheckFormat("exhibit", 3, 2); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
