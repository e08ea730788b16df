package ui

import "testing"

// UseSocketTable puts one file in the place of the system's tables, until the test ends.
func UseSocketTable(t *testing.T, path string) {
	system := socketTables
	socketTables = []socketTable{{path: path}}
	t.Cleanup(func() { socketTables = system })
}
