// Package e2e tests the whole program, as users run it: on real repositories, against a fake endpoint.
package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"reviewer/internal/cli"
	"reviewer/internal/testkit"
)

func TestMain(m *testing.M) {
	program := func() { os.Exit(cli.Main()) }
	testscript.Main(m, map[string]func(){"reviewer": program})
}

// TestScripts runs testdata/*.txtar. Each starts in $WORK/repo, a repository with one empty commit on main.
func TestScripts(t *testing.T) {
	commands := map[string]func(*testscript.TestScript, bool, []string){
		"commit": commit, "model": model, "status": status, "sent": sent, "requests": requests, "field": field, "lines": lines,
		"baseline": baseline, "spent": spent,
	}
	maps.Copy(commands, extraCommands)
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: setUp, Cmds: commands})
}

// extraCommands holds the commands that only the scripts of one feature need.
var extraCommands = map[string]func(*testscript.TestScript, bool, []string){}

// raceOptions make a race in the program change its exit code, and spare it a second's sleep at each exit.
const raceOptions = "GORACE=halt_on_error=1 atexit_sleep_ms=0"

func setUp(env *testscript.Env) error {
	env.Cd = filepath.Join(env.WorkDir, "repo")
	env.Vars = append(env.Vars, raceOptions,
		"HOME="+filepath.Join(env.WorkDir, "home"), "GIT_CONFIG_NOSYSTEM=1", "RUN="+filepath.Join(env.Cd, ".reviewer", "runs", "latest"),
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	)
	env.Values[fakeKey{}] = &fake{}
	for _, args := range [][]string{{"init", "-q", "-b", "main", env.Cd}, {"-C", env.Cd, "commit", "-q", "--allow-empty", "-m", "Start"}} {
		git := exec.Command("git", args...)
		git.Env = env.Vars
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	return nil
}

// commit BRANCH [DIR [MESSAGE]] switches to a branch, new or not, copies $WORK/DIR over the work tree and commits it all.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	if ts.Exec("git", "checkout", "-q", args[0]) != nil {
		ts.Check(ts.Exec("git", "checkout", "-q", "-b", args[0]))
	}
	args = append(args, "", "")
	if args[1] != "" {
		from := filepath.Join(ts.Getenv("WORK"), args[1])
		ts.Check(filepath.WalkDir(from, func(path string, entry os.DirEntry, err error) error {
			if err != nil {
				return err
			}
			to := ts.MkAbs("." + strings.TrimPrefix(path, from))
			if entry.IsDir() {
				return os.MkdirAll(to, 0o755)
			}
			return os.WriteFile(to, []byte(ts.ReadFile(path)), 0o644)
		}))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", strings.TrimSpace(args[2]+" Work on "+args[0])))
}

type fakeKey struct{}

// A fake is a script's endpoint. Its log starts afresh with each command that status runs.
type fake struct {
	endpoint *testkit.Endpoint
	script   atomic.Pointer[testkit.Script]
	earlier  int
	baseline int // bytes of prompts
}

func (f *fake) log() []*testkit.Request {
	if f.endpoint == nil {
		return nil
	}
	return f.endpoint.Requests()[f.earlier:]
}

// model [FILE [WINDOW]] starts the endpoint if need be, and has it play the testkit.Script in $WORK/FILE.
func model(ts *testscript.TestScript, _ bool, args []string) {
	f, script, opts := ts.Value(fakeKey{}).(*fake), &testkit.Script{}, testkit.Options{Key: "key-of-the-fake"}
	if len(args) > 0 {
		decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), args[0]))))
		decoder.DisallowUnknownFields()
		ts.Check(decoder.Decode(script))
	}
	if len(args) > 1 {
		opts.Window = number(ts, args[1])
	}
	f.script.Store(script)
	if f.endpoint == nil {
		f.endpoint = testkit.NewEndpoint(opts, func(r *testkit.Request) testkit.Reply { return f.script.Load().Reply(r) })
		ts.Defer(f.endpoint.Close)
	}
	ts.Setenv("REVIEWER_BASE_URL", f.endpoint.URL)
	ts.Setenv("REVIEWER_MODEL", testkit.ModelName)
	ts.Setenv("REVIEWER_API_KEY", opts.Key)
}

// status CODE PROGRAM [ARG...] runs a program and checks its exit code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	f := ts.Value(fakeKey{}).(*fake)
	f.earlier += len(f.log())
	code := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if code != number(ts, args[0]) {
		ts.Fatalf("exit code %d", code)
	}
}

// matching returns the requests of a stage (or, with one argument, of any) that match the last argument.
func matching(ts *testscript.TestScript, args []string) (n int) {
	pattern := regexp.MustCompile("(?m)" + args[len(args)-1])
	for _, r := range ts.Value(fakeKey{}).(*fake).log() {
		if (len(args) == 1 || args[0] == string(r.Stage())) && pattern.MatchString("model "+r.Model+"\n"+r.String()) {
			n++
		}
	}
	return n
}

// sent [STAGE] PATTERN checks that a request matches.
func sent(ts *testscript.TestScript, neg bool, args []string) {
	if n := matching(ts, args); (n > 0) == neg {
		for _, r := range ts.Value(fakeKey{}).(*fake).log() {
			ts.Logf("%s", r)
		}
		ts.Fatalf("%d requests match", n)
	}
}

// requests N [STAGE] checks how many requests were made.
func requests(ts *testscript.TestScript, _ bool, args []string) {
	if n := matching(ts, append(args[1:], "")); n != number(ts, args[0]) {
		ts.Fatalf("%d requests", n)
	}
}

func (f *fake) promptBytes() (n int) {
	for _, r := range f.log() {
		n += len(r.String())
	}
	return n
}

// baseline takes the last command's prompts as the measure for spent.
func baseline(ts *testscript.TestScript, _ bool, _ []string) {
	f := ts.Value(fakeKey{}).(*fake)
	f.baseline = f.promptBytes()
}

// spent PERCENT checks that the last command's prompts were at most that share of the baseline.
func spent(ts *testscript.TestScript, _ bool, args []string) {
	if f := ts.Value(fakeKey{}).(*fake); f.promptBytes()*100 > f.baseline*number(ts, args[0]) {
		ts.Fatalf("spent %d bytes of %d", f.promptBytes(), f.baseline)
	}
}

// field [FILE] PATH PATTERN checks a value of the latest findings.json, or of FILE. PATH is like findings.0.line;
// a last part of len gives a list's length.
func field(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) == 2 {
		args = append([]string{filepath.Join(ts.Getenv("RUN"), "findings.json")}, args...)
	}
	whole := ts.ReadFile(args[0])
	value := json.RawMessage(whole)
	for part := range strings.SplitSeq(args[1], ".") {
		var list []json.RawMessage
		var object map[string]json.RawMessage
		switch {
		case json.Unmarshal(value, &list) != nil:
			_ = json.Unmarshal(value, &object) // a missing value stays empty
			value = object[part]
		case part == "len":
			value = json.RawMessage(strconv.Itoa(len(list)))
		case number(ts, part) < len(list):
			value = list[number(ts, part)]
		default:
			value = nil
		}
	}
	text := string(value)
	_ = json.Unmarshal(value, &text) // other values stay as they are written
	if regexp.MustCompile("(?s)^(?:"+args[2]+")$").MatchString(text) == neg {
		ts.Fatalf("%s is %q in\n%s", args[1], text, whole)
	}
}

// lines FILE N FORMAT appends N lines to a file. FORMAT is a Go string, whose every %d is the line's number.
func lines(ts *testscript.TestScript, _ bool, args []string) {
	format, err := strconv.Unquote(`"` + args[2] + `"`)
	ts.Check(err)
	text, _ := os.ReadFile(ts.MkAbs(args[0])) // it may be new
	for i := range number(ts, args[1]) {
		text = append(text, strings.ReplaceAll(format, "%d", strconv.Itoa(i+1))+"\n"...)
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o644))
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}
