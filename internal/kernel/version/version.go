// Package version names this build of Gopherlab.
package version

import "runtime/debug"

// release is set by the linker for a release archive.
var release string

// String returns the release, or else the module version that Go has stamped, or else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
