package review

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/provider"
)

func TestATokenInAPathIsNotSentAndThePathStillResolves(t *testing.T) {
	token := "ghp" + "_" + "q7Zk2Wm9Rb4Xn8Tc3Vd6Yf1Gh5JpLs0k2Wm9"
	alias := fmt.Sprintf("REDACTED-name-%.5x", sha256.Sum256([]byte(token)))
	path := "keys/old_" + token + "/cart.go"
	unchanged := "notes/" + token + ".txt"
	shown := func(path string) string { return strings.ReplaceAll(path, token, alias) }
	r := twoCommits(t, contents{unchanged: "only a look-up shows this\n"}, contents{path: goFile("cart", 3)})
	read := func(path string) testkit.Call { return testkit.NewCall("read_file", contents{"path": shown(path)}) }
	script := testkit.Script{
		LookUps: []testkit.Call{read(unchanged), read(unchanged + ".gone"), testkit.NewCall("list_files", contents{})},
		Findings: []testkit.Planted{
			{Report: testkit.Report{File: shown(path), Quote: lineOf("cart", 1), Title: "cart divides by zero"}},
		},
	}
	e := testkit.NewEndpoint(testkit.Options{}, script.Reply)
	defer e.Close()

	res, err := Run(t.Context(), lastCommit(t, r), optionsFor(t, e, provider.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	if len(res.Findings) != 1 || res.Findings[0].File != path {
		t.Errorf("found %+v", res.Findings)
	}
	var sent strings.Builder
	for _, request := range e.Requests() {
		for _, message := range request.Messages {
			sent.WriteString(string(message.Content))
		}
	}
	if strings.Contains(sent.String(), token[4:]) {
		t.Error("the token was sent")
	}
	if !strings.Contains(sent.String(), "only a look-up shows this") {
		t.Error("the model could not read a file by its alias")
	}
}
