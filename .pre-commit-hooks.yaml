- id: reviewer
  name: review the staged changes
  entry: reviewer --staged
  args: [--fail-on, major]
  language: golang
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: reviewer-post-commit
  name: queue the commit for review
  entry: reviewer hook post-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [post-commit]

- id: reviewer-pre-push
  name: review what is pushed
  entry: reviewer hook pre-push
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
