# The deb and rpm packages. packaging/release fills dist/stage and sets the variables.
name: reviewer
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: The reviewer project
license: MIT
description: Code review of a git change by a model on your own endpoint
depends: [git, ca-certificates]
contents:
  - {src: dist/stage/reviewer, dst: /usr/bin/reviewer}
  - {src: dist/stage/reviewer.1.gz, dst: /usr/share/man/man1/reviewer.1.gz}
  - {src: dist/stage/reviewer.bash, dst: /usr/share/bash-completion/completions/reviewer}
  - {src: dist/stage/reviewer.fish, dst: /usr/share/fish/vendor_completions.d/reviewer.fish}
  - {src: dist/stage/reviewer.zsh, dst: /usr/share/zsh/vendor-completions/_reviewer, packager: deb}
  - {src: dist/stage/reviewer.zsh, dst: /usr/share/zsh/site-functions/_reviewer, packager: rpm}
  - {src: dist/stage/LICENSE, dst: /usr/share/doc/reviewer/copyright}
  - {src: dist/stage/*.md, dst: /usr/share/doc/reviewer/}
  - {src: dist/stage/*.toml, dst: /usr/share/doc/reviewer/}
  - {src: dist/stage/docs, dst: /usr/share/doc/reviewer/docs, type: tree}
