package redact_test

import (
	"strings"
	"testing"

	"reviewer/internal/redact"
)

// awkwardPlaces holds forms in which something near the password could throw a detector off.
const awkwardPlaces = `
a.sh curl "https://h.example.com/x?a=1&b=2" -u admin:§
a.sh mysql -e 'select 1; select 2' -p§
a.sql INSERT INTO users (name, password) VALUES ('O\'Brien', '§'), ('Ann', '§');
a.sql INSERT INTO users (name, password) VALUES (N'bob', N'§');
a.sql INSERT INTO users (home, password) VALUES ('C:\', '§');
a.sql INSERT INTO users (id, born, password) VALUES ('1'::uuid, DATE '2020-01-01', '§');
a.sql INSERT INTO users (name, at, password) VALUES ("Doe, J", date(now()), '§');
a.py PUB_SUB_PASSWORD = "§"
a.py PUBLIC_DB_PASSWORD = "§"
a.py RESET_PASSWORD_SECRET = "§"
a.py LABEL_STUDIO_TOKEN = "§"
a.py PROJECT_API_KEY = "§"
a.py OBJECT_STORAGE_ACCESS_KEY = "§"
a.py if password == b"§":
a.c if (password == L"§") {
a.py password = rb'§'
a.py CONFIG = '''¶password: §¶'''
a.csv name,password¶"Doe, John",§¶"a ""b"", c","§"
a.csv "name, full",password¶ann,§
a.yml kind: Secret¶data: {db: §, other: "§"}
a.json {¶  "kind": "Secret",¶  "data": {"db": "§"}¶}
a.yml password:¶  # of the database¶  §
a.sh echo § | base64  -d
`

func TestPasswordsInAwkwardPlacesAreMasked(t *testing.T) {
	for _, f := range readForms(awkwardPlaces) {
		f.check(t, "harbor4417")
		f.check(t, random(24))
	}
}

func TestPasswordsWithSignsAreMaskedWhole(t *testing.T) {
	form{"a.properties", "password=§\n"}.check(t, "Xk3v'9qLm2z")
	form{"a.yml", "password: §\n"}.check(t, `Xk3v"9qLm2z`)
	form{"a.yml", "password: |\n  §\n"}.check(t, "#Harbor4417")
	form{"a.py", `password = "§"`}.check(t, "secret"+strings.Repeat("_", 90))
}

func TestLongValuesAreMaskedWhole(t *testing.T) {
	for _, size := range []int{450, 5000, 15000} {
		value := random(size)
		form{"a.txt", "https://aws:§@repo.corp.net/simple"}.check(t, value)
		form{"a.xml", "<token>§</token>"}.check(t, value)
		form{"a.sh", `curl -u "ci:§" https://corp.net`}.check(t, value)
		form{"a.txt", "f(§)"}.check(t, "ey"+"J"+random(20)+".ey"+value+"."+random(43))
		form{"a.txt", "f(§)"}.check(t, "LS0tLS1CRUdJTiB"+"SU0EgUFJJVkFURSBL"+value+"+/"+random(40))
	}
	form{"a.go", "token := " + strings.Repeat("\"§\" +\n\t", 60) + `"§"`}.check(t, random(64))
}

func TestTokensThatLookLittleLikeOneAreMasked(t *testing.T) {
	for _, name := range []string{"MAP_KEY", "GPG_KEY", "HOST_KEY", "secret_hash", "PASSWORD_USER", "mypass"} {
		form{"a.yml", name + ": §"}.check(t, random(24))
	}
	form{"a.txt", "id §"}.check(t, "AS"+"IAQOWEZIRUTAPELIKO")
	form{"a.txt", "https://corp.net/services/internal/lookup/§"}.check(t, "AI"+"za"+random(35))
}

func TestOnlyTranslationsAreTakenForLabels(t *testing.T) {
	for _, path := range []string{"services/messages/config.py", "translation_client.py", "messages/settings.yml"} {
		form{path, `password = "§"`}.check(t, "tigerlily")
	}
	for _, path := range []string{"lang/de/auth.php", "messages_de.properties", "messages/pt-BR.json", "app.i18n.json"} {
		form{path, `password = "Kennwort"`}.check(t, "")
	}
}

func TestAPrivateKeyInAKubernetesSecretCountsOnce(t *testing.T) {
	body := strings.Repeat("    "+random(64)+"\n", 3)
	text := "kind: Secret\nstringData:\n  tls: |\n    " + armour("BEGIN") + "\n" + body + "    " + armour("END") + "\n"
	found := redact.Find("a.yml", text)
	if len(found) != 1 || found[0].Line != 5 || found[0].EndLine != 7 || !found[0].Certain {
		t.Errorf("found %+v", found)
	}
}

func TestMailTemplatesAreNotWithheld(t *testing.T) {
	if redact.Withheld("app/templates/email/reset_password.txt") || !redact.Withheld("templates/db_password.txt") {
		t.Error("a template and a password file are not told apart")
	}
}

func TestTokensInNames(t *testing.T) {
	for _, token := range []string{
		"ghp" + "_" + random(36), "AK" + "IAB2C3D4E5F6G7H2A3", "AI" + "za" + random(35), "glpat" + "-" + random(20),
		"sk-" + "ant-" + random(40), "SG" + "." + random(22) + "." + random(43),
	} {
		for _, name := range []string{"§", "## keys/§.json (added)", "a/§/b.go:12", "old_§.txt", "fix/rotate-§", "db.§.bak"} {
			text := strings.ReplaceAll(name, "§", token)
			for _, found := range redact.TokensInNames(text) {
				text = strings.ReplaceAll(text, found, "")
			}
			if strings.Contains(text, token[len(token)-12:]) {
				t.Errorf("%s keeps %s", name, token)
			}
		}
	}
	ordinary := "db/20240101120000_add_api_key.sql dist/main.3c1fd27e90ab4d5586c7.js src/ASIA/task-scheduler-v2.go"
	if found := redact.TokensInNames(ordinary); len(found) > 0 {
		t.Errorf("found %q", found)
	}
}
