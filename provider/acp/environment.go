package acp

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/internal/command/shell"
	"reviewer/internal/problem"
)

// basicVariables are what any program needs to run, to reach the network and to find the user's keyring.
// An agent gets no others unasked, so that tokens and keys stay behind whatever they are called.
var basicVariables = []string{
	"HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_*", "DBUS_SESSION_BUS_ADDRESS",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME", "USERPROFILE",
	"HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES",
}

// minSecretBytes keeps values such as "1" from being hidden in messages.
const minSecretBytes = 8

// environment returns the agent's variables. Of two with one name, the later counts.
func (a *Agent) environment() shell.Environment {
	var env shell.Environment
	add := func(name, value string, mayBeSecret bool) {
		env.Variables = append(env.Variables, name+"="+value)
		if mayBeSecret && len(value) >= minSecretBytes {
			env.Secrets = append(env.Secrets, value)
		}
	}
	for _, pair := range a.settings.Environ {
		name, value, _ := strings.Cut(pair, "=")
		isLogin := matchesAny(a.preset.login, name)
		if isLogin || matchesAny(basicVariables, name) {
			add(name, value, isLogin)
		}
	}
	for name, value := range a.settings.Env {
		add(name, value, true)
	}
	for name, value := range a.preset.env {
		add(name, value, false)
	}
	env.Variables = append(env.Variables, proxyExemptions(env.Variables)...)
	return env
}

// proxyExemptions returns the variables that keep a proxy away from our tool server, and from its secret.
// Programs differ in which spelling they read, so both are set.
func proxyExemptions(variables []string) []string {
	hasProxy := false
	exempt := map[string]string{}
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		hasProxy = hasProxy || value != "" && matchesAny([]string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}, name)
		if strings.EqualFold(name, "NO_PROXY") {
			exempt[name] = value
		}
	}
	if !hasProxy {
		return nil
	}
	var exemptions []string
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		hosts := cmp.Or(exempt[name], exempt["NO_PROXY"], exempt["no_proxy"])
		if hosts != "*" { // which means all hosts only if it stands alone
			hosts = strings.TrimPrefix(hosts+","+toolHost, ",")
		}
		exemptions = append(exemptions, name+"="+hosts)
	}
	return exemptions
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToUpper(name)) // the patterns are ours, and valid
		return matches
	})
}

// newFolder makes a private folder that has no checkout above it: agents look upwards for plugins, hooks and
// instructions. The user's cache comes first, since anyone may put such files into the system's temporary folder.
func newFolder() (string, error) {
	cache, _ := os.UserCacheDir() // "" is passed over below
	if filepath.IsAbs(cache) && !isInCheckout(cache) {
		_ = os.Mkdir(cache, 0o700) // a new account has none; any other failure shows below
	}
	for _, parent := range []string{cache, os.TempDir()} {
		parent, err := filepath.EvalSymlinks(parent)
		if err != nil || !filepath.IsAbs(parent) || isInCheckout(parent) {
			continue
		}
		if folder, err := os.MkdirTemp(parent, "reviewer-agent-"); err == nil {
			return folder, nil
		}
	}
	return "", problem.New("there is no folder outside a checkout to start it in",
		"set TMPDIR to a folder that you can write to, and that is in no repository")
}

func isInCheckout(folder string) bool {
	if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
		return true
	}
	parent := filepath.Dir(folder)
	return parent != folder && isInCheckout(parent)
}
