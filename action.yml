name: reviewer
description: Review a pull request with a model on your own endpoint. A fork's pull request gets only the built-in checks.

inputs:
  base-url:
    description: The address of an OpenAI-compatible endpoint
    required: true
  model:
    description: The model's name
    required: true
  api-key:
    description: The endpoint's key, from a secret
    default: ""
  fail-on:
    description: Fail from this severity up (blocker, major, minor, nit or never); by default as the settings say
    default: ""
  format:
    description: The formats to write
    default: github,md,html,sarif,rdjson
  target:
    description: The branch to compare with; by default the pull request's target
    default: ""

outputs:
  report:
    description: The folder that holds findings.json and the reports
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build reviewer
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/bin/reviewer" .

    # What a pull_request event caches, only the same pull request can restore.
    - id: last
      if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/reviewer-last
        key: reviewer-${{ github.job }}-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: reviewer-${{ github.job }}-${{ github.event.pull_request.number }}-

    - name: Review
      id: review
      shell: bash
      env:
        REVIEWER_BASE_URL: ${{ inputs.base-url }}
        REVIEWER_MODEL: ${{ inputs.model }}
        REVIEWER_API_KEY: ${{ inputs.api-key }}
        FAIL_ON: ${{ inputs.fail-on }}
        FORMAT: ${{ inputs.format }}
        TARGET: ${{ inputs.target }}
        TRUSTED: ${{ !github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]' }}
      run: |
        report=$RUNNER_TEMP/reviewer-report last=$RUNNER_TEMP/reviewer-last
        mkdir -p "$last"
        echo "report=$report" >> "$GITHUB_OUTPUT"
        if [ "$TRUSTED" = true ]; then set -- --since "$last/findings.json"; else set -- --no-model; fi
        status=0
        "$RUNNER_TEMP/bin/reviewer" "$@" --fetch -o "$report" --format "$FORMAT" \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} ${TARGET:+-- "$TARGET"} || status=$?
        if [ -f "$report/findings.json" ]; then cp "$report/findings.json" "$last/"; fi
        exit "$status"

    - if: ${{ !cancelled() && steps.last.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/reviewer-last
        key: ${{ steps.last.outputs.cache-primary-key }}
