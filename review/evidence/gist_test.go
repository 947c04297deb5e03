package evidence

import (
	"cmp"
	"strings"
	"testing"
)

func TestEvidenceSpendsItsBytesOnWhatDecides(t *testing.T) {
	padding := "\tpad()\n" + strings.Repeat("\tnoise()\n", 10) + "\tpad()\n\tpad()\n\tpad()\n"
	pythonPadding := strings.ReplaceAll(padding, "\t", "    ")
	for name, c := range map[string]struct {
		before, after   files
		bytes           int // the allowance, where it is tight
		present, absent []string
	}{
		"a use has its header, condition, input and consumer": {
			before: files{
				"a.go": goFile("func price(n int) int {\n\treturn 1\n}"),
				"b.go": goFile("func bill() {\n" + padding + "\tcount := load()\n" + padding +
					"\tif open {\n\t\tfirst()\n\t\tsecond()\n\t\tthird()\n\t\tsum = price(count)\n\t}\n" + padding +
					"\tcharge(sum)\n" + padding + "}"),
			},
			after:   files{"a.go": goFile("func price(n int) int {\n\treturn 2\n}")},
			bytes:   260,
			present: []string{"func bill() {", "count := load()", "if open {", "price(count)", "charge(sum)"},
			absent:  []string{"noise"},
		},
		"a use has the check on its argument": {
			before: files{
				"a.py": "def share(n):\n    return 1\n",
				"b.py": "from a import share\n\ndef split(n):\n" + pythonPadding + "    if n == 0:\n        return\n" +
					pythonPadding + "    share(n)\n",
			},
			after: files{"a.py": "def share(n):\n    return 1 / n\n"},
			bytes: 200, present: []string{"if n == 0:", "(uses share): return"}, absent: []string{"noise"},
		},
		"a long definition has its exits and writes": {
			before: files{
				"a.go": goFile("func f() {\n}"),
				"b.go": goFile("func save(s *store) error {\n" + padding + "\tif full {\n\t\treturn errFull\n\t}\n" + padding +
					"\tif err != nil {\n\t\treturn err\n\t}\n\tpad()\n\ts.dirty = false\n" + padding + "\treturn nil\n}"),
			},
			after:   files{"a.go": goFile("func f() {\n\tsave(nil)\n}")},
			bytes:   220,
			present: []string{"func save(", "if full {", "return errFull", "s.dirty = false", "return nil"},
			absent:  []string{"noise", "err != nil"},
		},
		"logic comes before a plain constructor": {
			before: files{
				"a.go": goFile("func f() {\n}"),
				"b.go": goFile("func newJob(n int) job {\n\treturn job{n: n}\n}"),
				"c.go": goFile("func perUnit(n int) int {\n\treturn total / (n - reserved)\n}"),
			},
			after: files{"a.go": goFile("func f() {\n\tnewJob(perUnit(1))\n}")},
			bytes: 100, present: []string{"c.go"}, absent: []string{"b.go"},
		},
		"logic comes before a plain copy": {
			before: files{
				"Use.java": "class Use {\n  void f(Job job) {\n  }\n}\n",
				"Job.java": "class Job {\n  Job copy() {\n    return new Job(this.n);\n  }\n\n\n" +
					"  int perUnit(int count) {\n    return total / (count - reserved);\n  }\n}\n",
			},
			after: files{"Use.java": "class Use {\n  void f(Job job) {\n    keep(job.copy(), job.perUnit(1));\n  }\n}\n"},
			bytes: 110, present: []string{"reserved"}, absent: []string{"new Job"},
		},
		"no bare member of an enumeration": {
			before: files{"a.go": goFile("func f() {\n}"), "b.go": goFile("const (\n\tred = iota\n\tgreen\n\tblue\n)")},
			after:  files{"a.go": goFile("func f() {\n\tpaint(blue)\n}")},
			absent: []string{"b.go"},
		},
		"a static method without its class": {
			before: files{
				"Use.java":    "class Use {\n  void f() {\n  }\n}\n",
				"Prices.java": "class Prices {\n  int other;\n\n\n\n  static int round(int n) {\n    return n / 5;\n  }\n}\n",
			},
			after:   files{"Use.java": "class Use {\n  void f() {\n    Prices.round(1);\n  }\n}\n"},
			present: []string{"n / 5"}, absent: []string{"other"},
		},
		"the call that supplies a changed line comes before its neighbours": {
			before: files{
				"a.go": goFile("func f() {\n\tpart := take()\n\tping()\n}"),
				"b.go": goFile("func ping() {\n\tsend()\n}"), "c.go": goFile("func take() {\n\tslice()\n}"),
			},
			after: files{"a.go": goFile("func f() {\n\tpart := take()\n\tping()\n\tcheck(part)\n}")},
			bytes: 70, present: []string{"c.go"}, absent: []string{"b.go"},
		},
		"a call that still passes the old constant": {
			before: files{
				"a.go": goFile("func f() {\n\tdecode(1024)\n}"), "b.go": goFile("func decode(limit int) {\n}"),
				"c.go": goFile("func g() {\n\tdecode(1024)\n}"), "d.go": goFile("func h() {\n\tdecode(7)\n}"),
			},
			after:   files{"a.go": goFile("func f() {\n\tdecode(-1)\n}")},
			present: []string{"c.go (still calls decode the old way)"}, absent: []string{"d.go"},
		},
		"a macro that still gets the old constant": {
			before: files{
				"a.rs": "macro_rules! wait {\n    ($n:expr) => {};\n}\nfn f() {\n    wait!(10);\n}\nfn g() {\n    wait!(10);\n}\n",
			},
			after: files{
				"a.rs": "macro_rules! wait {\n    ($n:expr) => {};\n}\nfn f() {\n    wait!(20);\n}\nfn g() {\n    wait!(10);\n}\n",
			},
			present: []string{"wait!(10)"},
		},
		"the clients of an annotated endpoint": {
			before: files{
				"Api.java":   "class Api {\n  @Post(\"/{id}/labels\")\n  void label() {\n  }\n}\n",
				"ui/api.js":  "function send(id) {\n  post(`${root}/${id}/labels`);\n}\n",
				"ui/far.js":  "function list() {\n  get(`/${id}/labels/all`);\n  get('/flows/labels');\n}\n",
				"Other.java": "class Other {\n  @Get(\"/logs/{id}/labels\")\n  void list() {\n  }\n}\n",
			},
			after:   files{"Api.java": "class Api {\n  @Post(\"/{id}/labels\")\n  void label() {\n    reject();\n  }\n}\n"},
			present: []string{"ui/api.js (requests /{id}/labels)"}, absent: []string{"far.js", "Other.java"},
		},
		"the clients of a registered endpoint": {
			before: files{
				"a.go": goFile("func create() {\n}"), "b.go": goFile("func routes() {\n\tpost(\"/api/create\", create)\n}"),
				"client.py": "def make():\n    post(host + '/api/create')\n",
			},
			after:   files{"a.go": goFile("func create() {\n\treject()\n}")},
			present: []string{"client.py (requests /api/create)"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree, q := queryFor(t, c.before, c.after)
			q.Bytes = cmp.Or(c.bytes, q.Bytes)
			wantText(t, evidence(t, tree, q), c.present, c.absent)
		})
	}
}
