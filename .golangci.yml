version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        git:
          files: ["$all", "!**/review/repo/*.go"]
          deny:
            - pkg: github.com/go-git/
              desc: only review/repo reads git
        openai:
          files: ["$all", "!**/provider/*.go"]
          deny:
            - pkg: github.com/sashabaranov/go-openai
              desc: only provider speaks to endpoints
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of .(fmt\.Fprint(f|ln)?|.*\.Close|os\.Remove(All)?). is not checked'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
