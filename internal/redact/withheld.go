package redact

import (
	"path"
	"slices"
	"strings"
	"sync"

	"reviewer/review/lang"
)

// credentialFiles are patterns for the last one, two or three elements of a lower-case path.
var credentialFiles = strings.Fields(`
	.env .env.* .env-* .env_* *.env *.env.* .envrc .envrc.* .flaskenv .dev.vars .dev.vars.* .secrets .secret
	.envs/* .envs/*/* .secrets/* .secrets/*/* *.secret *.secrets
	env.prod env.production env.staging env.stage env.dev env.development env.local env.test env.qa env.live env.ci
	.netrc _netrc .npmrc .pypirc .git-credentials .pgpass pgpass.conf .my.cnf .mylogin.cnf .htpasswd htpasswd
	.dockercfg .dockerconfigjson .s3cfg .boto .vault-token .vault_pass* .terraformrc .authinfo
	id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_dsa *_ecdsa *_ed25519 ssh_host_*_key .ssh/* secring.* .gnupg/*
	*.pem *.key *.p8 *.p12 *.pfx *.pkcs8 *.pkcs12 *.ppk *.jks *.jceks *.keystore *.keytab *.kdbx *.ovpn
	*.tfstate *.tfstate.* secret*.tfvars credentials.tfrc.json
	credentials .credentials credentials.json credentials.toml credentials.csv credentials.yml credentials.yaml
	credentials.ini credentials.properties credentials.txt .credentials.json *_credentials.json *-credentials.json
	*accesskeys.csv client_secret*.json service-account*.json service_account*.json serviceaccount*.json
	*-firebase-adminsdk-*.json secrets.json secrets.toml .secrets.toml secrets.properties
	secrets.yaml secrets.yml secrets.ini secrets.txt secrets.conf secrets.cfg secrets.xml
	secrets.*.yaml secrets.*.yml secrets.*.json secrets.*.toml *.secrets.yaml *.secrets.yml *.secrets.json
	secrets/*.txt *password.txt *passwords.txt *secret.txt token.txt *_token.txt *api_key.txt *apikey.txt
	keystore.properties key.properties signing.properties .pg_service.conf .smbcredentials .ftpconfig .msmtprc rclone.conf
	kubeconfig *.kubeconfig .kube/config .docker/config.json .azure/*.json .composer/auth.json .config/gh/hosts.yml
`)

// sampleWords mark a file that is committed to show the form of a credential file, or holds only a public half.
var sampleWords = []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "pub"}

// isSource reports whether a file is code, prose or a part of a program, whatever the rest of its name is.
func isSource(file string) bool {
	return lang.Of(file).Unquoted == lang.Identifier ||
		hasSuffix(file, ".sh", ".bash", ".md", ".mdx", ".rst", ".html") ||
		hasSuffix(file, ".yml", ".yaml") && contains("/"+file, "/.github/", "/templates/", "/tasks/")
}

// isMailTemplate tells templates/reset_password.txt from a file that holds a password.
func isMailTemplate(file string) bool {
	return strings.HasSuffix(file, ".txt") && strings.Contains("/"+file, "/templates/") &&
		contains(path.Base(file), "reset", "forgot", "change", "confirm")
}

// Withheld reports whether a slash-separated path names a key or credential file, which no model may see.
func Withheld(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	if isSource(file) || isMailTemplate(file) || hasSuffix(name, ".schema", ".schema.json") {
		return false
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		// A host name such as example.com.key is no sample.
		if slices.Contains(sampleWords, word) && path.Ext(name) != ".key" && path.Ext(name) != ".pem" {
			return false
		}
	}
	// Editors and people leave copies beside the original.
	for _, suffix := range []string{"~", ".bak", ".backup", ".old", ".orig"} {
		file = strings.TrimSuffix(file, suffix)
	}
	var last trigram
	for i := range len(file) {
		last = last.next(file[i])
		for _, pattern := range credentialPatterns()[last] {
			if endsLike(file, pattern) {
				return true
			}
		}
	}
	return false
}

// credentialPatterns holds credentialFiles by three bytes that any matching path has, so that most paths meet few.
var credentialPatterns = sync.OnceValue(func() map[trigram][]string {
	index := map[trigram][]string{}
	for _, pattern := range credentialFiles {
		longest := slices.MaxFunc(strings.Split(pattern, "*"), func(a, b string) int { return len(a) - len(b) })
		key := trigramOf(longest)
		index[key] = append(index[key], pattern)
	}
	return index
})

// endsLike reports whether the last elements of a path match a pattern.
func endsLike(file, pattern string) bool {
	start := len(file)
	for range strings.Count(pattern, "/") + 1 {
		start = strings.LastIndexByte(file[:max(0, start)], '/')
	}
	matched, _ := path.Match(pattern, file[start+1:]) // the patterns are well formed
	return matched
}
