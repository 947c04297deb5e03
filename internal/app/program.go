package app

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	"reviewer/review/result"
)

// programID tells this build from any other, or is "" if it cannot. A version would not: builds from an edited
// checkout share theirs.
var programID = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	file, err := os.Stat(path)
	if err != nil {
		return ""
	}
	build, _ := debug.ReadBuildInfo() // the file's size and time are enough without it
	return result.Digest(fmt.Sprint(build, file.Size(), file.ModTime().UnixNano()))
})
