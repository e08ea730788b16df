package files

import (
	"cmp"
	"path/filepath"
	"runtime"
)

// OwnFolder is rungcheck's part of the user's data folder. It is not absolute if there is none.
func OwnFolder(getenv func(string) string) string {
	return filepath.Join(dataFolder(runtime.GOOS, getenv), "rungcheck")
}

func dataFolder(system string, getenv func(string) string) string {
	switch system {
	case "windows":
		return getenv("LOCALAPPDATA")
	case "darwin":
		return filepath.Join(getenv("HOME"), "Library", "Application Support")
	}
	return cmp.Or(getenv("XDG_DATA_HOME"), filepath.Join(getenv("HOME"), ".local", "share"))
}
