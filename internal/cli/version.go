package cli

import "runtime/debug"

// The release script sets these. Another build takes the commit from what Go records.
var (
	version = "1.1.0"
	commit  = ""
)

func fullVersion() string {
	id := commit
	modified := ""
	if info, ok := debug.ReadBuildInfo(); ok && id == "" {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				id = setting.Value
			case setting.Key == "vcs.modified" && setting.Value == "true":
				modified = ", modified"
			}
		}
	}
	if id == "" {
		return version + " (commit unknown: built without version control information)"
	}
	return version + " (commit " + id + modified + ")"
}
