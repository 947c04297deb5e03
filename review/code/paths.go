package code

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"reviewer/internal/problem"
)

// Conventions for naming files, in lower case unless the case is the convention.
var (
	otherSource = setOf(`.sh .bash .zsh .fish .ps1 .psm1 .bat .cmd .sql .pl .pm .lua .r .jl .scala .sc .groovy .gradle
		.clj .cljs .dart .ex .exs .erl .hrl .hs .ml .mli .fs .fsx .vb .m .mm .zig .nim .elm .sol .tf .hcl .nix .proto
		.graphql .gql .thrift .cmake .mk .bzl .tcl .awk .s .asm .f90 .pas .lisp .el .scm .rkt .coffee .astro .erb .pyx
		.metal .glsl .hlsl .wgsl .v .sv .vhd .razor .cshtml .jsp .html .htm .css .scss .sass .less .dockerfile`)
	sourceNames   = setOf("makefile gnumakefile dockerfile containerfile jenkinsfile justfile rakefile cmakelists.txt")
	settingsFiles = setOf(".yml .yaml .toml .json .properties .ini .cfg .conf .xml .plist")

	testFolders = setOf(`test tests __tests__ testdata test-data test_data testing spec e2e fixtures __fixtures__
		__snapshots__ mocks __mocks__ androidtest testfixtures integrationtest commontest jvmtest unittests unit-tests`)
	testPrefixes = strings.Fields("test_ mock_")
	testSuffixes = strings.Fields(`_test _tests _unittest _spec _mock _mocks .test .spec .cy .mock Test Tests TestCase`)
	testStems    = setOf("conftest test tests mock mocks")

	vendorFolders     = setOf("vendor vendored _vendor node_modules bower_components third_party third-party thirdparty pods")
	generatedSuffixes = strings.Fields(`.pb.go .pb.gw.go .pb.cc .pb.h .pb.swift _pb2.py _pb2_grpc.py _pb.js .min.js .min.css
		.bundle.js .designer.cs .g.cs .g.dart _generated.go .gen.go .gen.ts .generated.ts -lock.json -lock.yaml`)
)

// MatchGlob reports whether glob selects the file at name. An empty glob selects everything, ** crosses folders, a
// glob with no slash applies at any depth, and a glob that matches a folder selects what is under it.
func MatchGlob(glob, name string) bool {
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") && glob != "" && path.Clean(glob) != "." {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean("/"+glob), "/")
	if glob == "" {
		return true
	}
	for ; name != "." && name != "/"; name = path.Dir(name) {
		// A path such as app/[id]/page.tsx is not a glob for itself.
		if name == glob || doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}

func checkGlob(glob string) error {
	if doublestar.ValidatePattern(glob) {
		return nil
	}
	return problem.New(fmt.Sprintf("the glob %q is malformed", glob), "close each [ and {, or escape it with a backslash")
}

// IsTest reports whether the file at name is test source, a fixture or a mock, by the conventions of its language.
func IsTest(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if testFolders[strings.ToLower(folder)] || strings.HasSuffix(folder, "Tests") || strings.HasSuffix(folder, ".Test") {
			return true
		}
	}
	base := Stem(name)
	return IsSource(name) && (testStems[base] || hasAnyPrefix(base, testPrefixes) || hasAnySuffix(base, testSuffixes))
}

// IsSource reports whether the file at name is in a programming language, as opposed to prose, data or settings.
func IsSource(name string) bool {
	return languageOf(name) != plain || otherSource[Extension(name)] || sourceNames[strings.ToLower(path.Base(name))]
}

// isForeign reports whether the name is that of a vendored or generated file.
func isForeign(name string) bool {
	name = strings.ToLower(name)
	return hasAnySuffix(name, generatedSuffixes) ||
		slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool { return vendorFolders[folder] })
}

// Extension returns a file's extension in lower case, with its dot.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// HasExtension reports whether a file's Extension is one of those given.
func HasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, Extension(name))
}

// Stem returns a file's name without folder and extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func hasAnySuffix(s string, suffixes []string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}
