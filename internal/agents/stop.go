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

// Limits on a hook's input, which may hold the agent's whole last message.
const (
	maxInputBytes = 16 << 20
	maxRoots      = 100
)

// A Stop is what an agent tells its hook. The agents' fields do not clash, so one type reads them all.
type Stop struct {
	Cwd       string   `json:"cwd"`
	Roots     []string `json:"workspace_roots"`
	Forced    bool     `json:"stop_hook_active"` // a hook made the agent take this turn
	FollowUps int      `json:"loop_count"`
	Status    string   `json:"status"`

	// Grok Build and ZCode
	Event       string `json:"hookEventName"`
	ForcedCamel bool   `json:"stopHookActive"`
	Reason      string `json:"reason"`

	// Hermes
	Extra struct {
		Attempt int `json:"attempt"` // how often hooks have prolonged this turn
	} `json:"extra"`

	unheard bool // the agent would not act on our reply
}

// ReadStop reads a hook's input, which may be empty.
func (a Agent) ReadStop(r io.Reader) (stop Stop, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxInputBytes+1))
	if len(data) > maxInputBytes {
		return Stop{}, fmt.Errorf("the hook's input is over %d MB", maxInputBytes>>20)
	}
	if input := strings.TrimSpace(text.Decode(data)); err == nil && input != "" {
		err = json.Unmarshal([]byte(input), &stop)
	}
	if err != nil {
		return Stop{}, fmt.Errorf("the hook's input is unusable: %w", err)
	}
	if len(stop.Roots) > maxRoots {
		return Stop{}, fmt.Errorf("the hook's input names over %d folders", maxRoots)
	}
	if a.alwaysSaysForced {
		stop.Forced = false // it still cannot loop, since each finding is told once
	}
	// Grok Build also runs its hooks as a session closes, and runs Cursor's though it takes other replies.
	if stop.Event == "stop" {
		closing := stop.Reason != "" && stop.Reason != "end_turn"
		stop.unheard = closing || a.Name == "cursor"
	}
	return stop, nil
}

// Final reports whether the agent must be left to stop: it could be in a loop, or its turn is over for good.
func (s Stop) Final() bool {
	mayLoop := s.Forced || s.ForcedCamel || s.Extra.Attempt > 0 || s.FollowUps >= maxFollowUps
	return mayLoop || s.unheard || s.Status == "aborted" || s.Status == "error"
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
