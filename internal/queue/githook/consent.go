package githook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"reviewer/internal/problem"
	"reviewer/internal/queue"
)

// Consent is what the user asked of a hook in one repository. An installed hook does nothing without it, since its
// script may be shared with other repositories through core.hooksPath, or with other people through git.
type Consent struct {
	queue.Options
	Budget queue.Budget `json:"budget,omitzero"`
}

func consentPath(commonDir string, name Name) string {
	return filepath.Join(commonDir, "reviewer", string(name)+".json")
}

// Give records the consent.
func (c Consent) Give(commonDir string, name Name) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	path := consentPath(commonDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}

// Withdraw removes a hook's consent, if it has one.
func Withdraw(commonDir string, name Name) error {
	if err := os.Remove(consentPath(commonDir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ReadConsent returns a hook's consent, or nil.
func ReadConsent(commonDir string, name Name) (*Consent, error) {
	path := consentPath(commonDir, name)
	consent := &Consent{}
	data, err := queue.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, consent)
	}
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("cannot read %s: %w", path, err), "run: reviewer hook install "+string(name))
	}
	return consent, nil
}
