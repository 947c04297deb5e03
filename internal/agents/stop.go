package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"reviewer/internal/text"
)

// maxFollowUps bounds the messages in one conversation of an agent that counts them instead of flagging a forced turn.
const maxFollowUps = 3

// A Stop is what an agent tells its hook. The agents' fields do not clash, so one type reads them all.
type Stop struct {
	Cwd       string   `json:"cwd"`
	Roots     []string `json:"workspace_roots"`
	Forced    bool     `json:"stop_hook_active"` // a hook made the agent take this turn
	FollowUps int      `json:"loop_count"`
	Status    string   `json:"status"`
}

// ReadStop reads a hook's input, which may be empty.
func ReadStop(r io.Reader) (stop Stop, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes))
	if input := strings.TrimSpace(text.Decode(data)); err == nil && input != "" {
		err = json.Unmarshal([]byte(input), &stop)
	}
	if err != nil {
		return Stop{}, fmt.Errorf("the hook's input is unusable: %w", err)
	}
	return stop, nil
}

// Final reports whether the agent must be left to stop: it could be in a loop, or its user has broken the turn off.
func (s Stop) Final() bool {
	return s.Forced || s.FollowUps >= maxFollowUps || s.Status == "aborted" || s.Status == "error"
}

// Dirs returns where the agent works. "" is the folder that the hook was started in.
func (s Stop) Dirs() []string {
	if len(s.Roots) == 0 {
		return []string{s.Cwd}
	}
	var dirs []string
	for _, root := range s.Roots {
		if drive := strings.TrimPrefix(root, "/"); strings.HasSuffix(filepath.VolumeName(drive), ":") { // as in /c:/src
			root = drive
		}
		dirs = append(dirs, root)
	}
	return dirs
}

// Reply has the agent go on with message, or stop if that is empty. The zero Agent gets plain text.
func (a Agent) Reply(w io.Writer, message string) error {
	switch {
	case a.reply == nil:
		_, err := io.WriteString(w, message)
		return err
	case message == "":
		return json.NewEncoder(w).Encode(reply{})
	}
	return json.NewEncoder(w).Encode(a.reply(message))
}
