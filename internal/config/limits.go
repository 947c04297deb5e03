package config

import (
	"fmt"
	"regexp"
)

// cloudModel matches the names that have a local Ollama pass each request on to its makers' servers.
var cloudModel = regexp.MustCompile(`(?i):.*\bcloud\b`)

// withinLimits returns what a repository wrote with no limit above the one in the user's own file.
func (c *Config) withinLimits(s Settings) Settings {
	own := c.layers[0].Settings
	lower(&s.Run.BudgetTokens, own.Run.BudgetTokens)
	lower(&s.Run.BudgetUSD, own.Run.BudgetUSD)
	lower(&s.Run.Timeout, own.Run.Timeout)
	lower(&s.Run.Concurrency, own.Run.Concurrency)
	lower(&s.Run.MaxTurns, own.Run.MaxTurns)
	lower(&s.Queue.JobTimeout, own.Queue.JobTimeout)
	return s
}

// lower unsets a value that is above a limit, so that the limit stands. A limit of zero is none.
func lower[T ~int | ~int64 | ~float64](value *T, limit T) {
	if limit != 0 && *value > limit {
		*value = 0
	}
}

// withoutCloud returns a role that file chose for a repository, less any model that would take the code past its endpoint.
func withoutCloud(file string, r Role, notes *[]string) Role {
	for _, model := range []*string{&r.Model, &r.BackupModel} {
		if cloudModel.MatchString(*model) {
			*notes = append(*notes, fmt.Sprintf("%s: the model %q is ignored, since only you can send code to Ollama's cloud", file, *model))
			*model = ""
		}
	}
	return r
}
