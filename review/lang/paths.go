package lang

import (
	"sync"
)

// conventions is the one table of kinds of path. Source is not in it: the table of languages decides that.
var conventions = sync.OnceValue(func() []convention {
	return []convention{
		Settings: named(`*.yml *.yaml *.toml *.json *.properties *.ini *.cfg *.conf *.xml *.plist`),
		Document: named(`*.md *.mdx *.markdown *.rst *.adoc *.txt *.pdf *.po`),
		Test: named(`test/ tests/ __tests__/ testdata/ test-data/ test_data/ testing/ spec/ e2e/ fixtures/ __fixtures__/
			__snapshots__/ mocks/ __mocks__/ androidtest/ testfixtures/ integrationtest/ commontest/ jvmtest/ unittests/
			unit-tests/`),
		Fixture: named(`testdata/ fixtures/ __fixtures__/ samples/`),
		Example: named(`example/ examples/ *example* *sample*`),
		Template: named(`template/ templates/ *.tmpl *.tpl *.j2 *.in *.tmpl.* *.tpl.* *.template.* template.*
			*_template.* *-template.*`),
		Config: named(`.github/ .circleci/ .buildkite/ .gitlab/ .gitea/ .forgejo/ ci/ workflows/ pipelines/ deploy/
			deployment/ deployments/ k8s/ kubernetes/ helm/ charts/ manifests/ infra/ terraform/ ansible/ playbooks/
			config/ configs/ conf/ migrations/ policies/
			.gitlab-ci*.yml *pipeline*.yml *pipeline*.yaml *compose*.yml *compose*.yaml values*.yaml *config.json *config.xml
			*config.yml *config.yaml *settings*.json *.tf.json package.json composer.json pom.xml build.xml web.xml
			androidmanifest.xml cmakelists.txt *requirements*.txt constraints*.txt`),
		Table: named(`*.csv *.tsv *.jsonl *.ndjson`),
		Data:  named(`*.json *.geojson *.xml *.svg *.yaml *.yml`),
		Lock: named(`go.sum go.work.sum gopkg.lock glide.lock package-lock.json .package-lock.json npm-shrinkwrap.json
			pnpm-lock.yaml yarn.lock bun.lock deno.lock cargo.lock cargo.*.lock cargo-*.lock composer.lock symfony.lock
			gemfile*.lock *.gemfile.lock gems.locked berksfile.lock policyfile.lock.json puppetfile.lock brewfile.lock.json
			pipfile.lock poetry.lock pdm.lock uv.lock pixi.lock *.py.lock pylock.toml pylock.*.toml requirements*.lock
			conda-lock.yml podfile.lock manifest.lock package.resolved cartfile.resolved pubspec.lock mix.lock rebar.lock
			flake.lock devenv.lock devbox.lock mise.lock chart.lock helmfile.lock buf.lock conan.lock renv.lock shard.lock
			nimble.lock dvc.lock paket.lock packages.lock.json packages.*.lock.json project.lock.json stack.yaml.lock
			jsonnetfile.lock.json module.bazel.lock *gradle.lockfile *classpath.lockfile versions.lock dependencies.lock
			.terraform.lock.hcl`),
		Vendored: named(`vendor/ vendors/ vendored/ _vendor/ third_party/ third-party/ thirdparty/ node_modules/
			bower_components/ pods/ carthage/ .yarn/`),
		Generated: named(`__generated__/ *.pb.go *.pb.gw.go *.pb.cc *.pb.h *.pb.swift *_pb2.py *_pb2.pyi *_pb2_grpc.py
			*_pb.js *_generated.go *.gen.go *.gen.ts *.generated.go *.generated.ts *.generated.cs *.generated.swift
			*.g.cs *.designer.cs *.g.dart *.freezed.dart *.js.map *.mjs.map *.cjs.map *.css.map *.ts.map`),
		Minified: named(`*.min.js *.min.mjs *.min.cjs *.min.css *-min.js *-min.css *.bundle.js *.chunk.js`),
	}
})

// testStems are the names of test source, without the extension. Letter case matters.
var testStems = sync.OnceValue(func() convention {
	return named(`conftest test tests mock mocks test_* mock_* *_test *_tests *_unittest *_spec *_mock *_mocks
		*.test *.spec *.cy *.mock *Test *Tests *TestCase`)
})

// LooksForeign reports whether a path is named as code that the project's own people did not write.
// That is reason to rank it low or to leave it out of a check, and never to skip it.
func LooksForeign(file string) bool { return foreign().matches(file) }

var foreign = sync.OnceValue(func() convention { return joined(Vendored, Generated, Minified, Lock) })
