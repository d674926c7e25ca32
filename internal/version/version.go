// Package version says which release this is.
package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// Number is kept in the source, so that it is right however the source arrived. It is CHANGELOG.md's newest release.
const Number = "0.1.0"

// Full adds the toolchain, the platform and, where Go recorded one, the commit.
func Full() string {
	details := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			switch {
			case setting.Key == "vcs.revision":
				details = append(details, fmt.Sprintf("commit %.12s", setting.Value))
			case setting.Key == "vcs.modified" && setting.Value == "true":
				details = append(details, "modified")
			}
		}
	}
	return Number + " (" + strings.Join(details, ", ") + ")"
}
