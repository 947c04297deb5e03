package forge

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"reviewer/internal/problem"
)

// TokenVariable holds the token. It goes before the CI system's own.
const TokenVariable = "REVIEWER_FORGE_TOKEN"

const nameItHint = "name it with --pr URL, such as --pr https://github.com/OWNER/REPO/pull/12"

// A Connection is the way to one pull request.
type Connection struct {
	Forge
	Token string // for the caller to keep out of all text and all other programs
}

// Connect finds the pull request at a web address or, without one, that of the CI job. It makes no request.
func Connect(page string, env Env) (Connection, error) {
	kind, address, err := locate(page, env)
	if err != nil {
		return Connection{}, err
	}
	api, err := url.Parse(address.API)
	if err != nil || !isWeb(api) {
		return Connection{}, problem.New("the CI system gives no web address for its forge", nameItHint)
	}
	token, err := tokenFor(kind, api, env)
	if err != nil {
		return Connection{}, err
	}
	opened, err := kind.Open(address, token, newClient(api))
	return Connection{Forge: limited{opened}, Token: token}, err
}

func locate(page string, env Env) (Kind, Address, error) {
	if page != "" {
		return locateByURL(page)
	}
	for _, kind := range kinds {
		address, ok, err := kind.FromCI(env)
		if err != nil {
			return Kind{}, Address{}, problem.Wrap(err, nameItHint)
		}
		if ok && address.Number > 0 {
			return kind, address, nil
		}
	}
	return Kind{}, Address{}, problem.New("--publish needs a pull request, and no CI job names one", nameItHint)
}

// locateByURL never quotes the address in an error, since it may hold a password.
func locateByURL(page string) (Kind, Address, error) {
	parsed, err := url.Parse(strings.TrimSpace(page))
	if err != nil || !isWeb(parsed) {
		return Kind{}, Address{}, problem.New("--pr is not a web address", nameItHint)
	}
	if parsed.User != nil {
		return Kind{}, Address{}, problem.New("--pr holds a user name", "leave it out, and set "+TokenVariable)
	}
	for _, kind := range kinds {
		if address, ok := kind.FromURL(parsed); ok && address.Number > 0 {
			return kind, address, nil
		}
	}
	return Kind{}, Address{}, problem.New(
		"--pr is not the address of a pull request on GitHub, GitLab, Gitea or Forgejo",
		"copy it from the browser: it ends in /pull/N, /-/merge_requests/N or /pulls/N")
}

func isWeb(u *url.URL) bool { return (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" }

// tokenFor returns the user's token, or the CI system's own if api is that system's forge.
func tokenFor(kind Kind, api *url.URL, env Env) (string, error) {
	variables := []string{TokenVariable}
	if own, ok, _ := kind.FromCI(env); ok { // an event that cannot be read matters only without --pr
		if ownAPI, err := url.Parse(own.API); err == nil && sameOrigin(ownAPI, api) {
			variables = append(variables, kind.TokenVariables...)
		}
	}
	for _, name := range variables {
		token := strings.TrimSpace(env(name))
		if strings.ContainsFunc(token, unicode.IsSpace) {
			return "", problem.New("$"+name+" holds more than one word", "set it to the token alone")
		}
		if token != "" {
			return token, nil
		}
	}
	return "", problem.New(fmt.Sprintf("there is no token for %s", api.Host),
		"set "+TokenVariable+" to a token that may comment on pull requests")
}
