package forge

import (
	"errors"
	"strings"
)

// Commenter returns the user whose comment started this Actions job, or "" if no comment did.
// Anyone can comment, so such a job should spend nothing unless that user can write.
func Commenter(env Env) (User, error) {
	if !strings.HasSuffix(env("GITHUB_EVENT_NAME"), "_comment") {
		return "", nil
	}
	event, err := readEvent[struct{ Sender struct{ Login User } }](env)
	if err == nil && event.Sender.Login == "" {
		return "", errors.New("a comment started the job, but its event does not say whose")
	}
	return event.Sender.Login, err
}
