package code

import "testing"

func TestPackage(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.go", "/*\npackage old\n*/\npackage shop // import \"x\"\n", "shop"},
		{"A.java", "// package none\npackage com.shop.cart;\n", "com.shop.cart"},
		{"A.kt", "@file:JvmName(\"package x\")\npackage com.café\n", "com.café"},
		{"a.py", "print(package)\n", ""},
	} {
		if got := fileOf(c.path, c.text).Package(); got != c.want {
			t.Errorf("%s is in package %q, want %q", c.path, got, c.want)
		}
	}
}

func TestIsHeader(t *testing.T) {
	for path, want := range map[string]bool{"a.h": true, "a.hpp": true, "a.c": false, "a.html": false, "a.hs": false} {
		if IsHeader(path) != want {
			t.Errorf("IsHeader(%q) is not %v", path, want)
		}
	}
}
