package version

import "rungcheck/wording"

// CheckFormat refuses a stored file that a later release wrote. Kind names the sort
// of file, such as "evidence", and newest is the last format that this build reads.
func CheckFormat(kind string, found, newest int) error {
	if found <= newest {
		return nil
	}
	return wording.Errorf("it is in %s format %d, and this rungcheck reads up to %d; upgrade rungcheck",
		kind, found, newest)
}
