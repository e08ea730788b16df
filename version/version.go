// Package version names this build.
package version

import (
	"runtime/debug"
	"strings"
	"sync"
)

// release is set by the linker when a release archive is built.
var release string

// Tool names this build: its release, else the version that Go derived
// from the checkout, else "dev".
func Tool() string { return toolVersion() }

var toolVersion = sync.OnceValue(func() string {
	if release != "" {
		return strings.TrimPrefix(release, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
})
