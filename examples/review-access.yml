# Comments on each pull request with the Lake Formation access that it changes. It fails if the change is not safe to
# deploy, and it fails and labels one that opens sensitive data.
# Copy it to .github/workflows/ in a repository whose CDK app is at its root and depends on cdk-lakeformation-links.
# It needs no AWS credentials, as long as cdk.context.json is committed.
name: review-access

# Never change this to pull_request_target, which would run a fork's code with a token that can write.
on: pull_request

permissions: {}

concurrency:
  group: review-access-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # This job runs the pull request's code, so it can write nothing and is given no secret.
  diff:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      CDK_DISABLE_CLI_TELEMETRY: "true"
    steps:
      # This is the pull request merged into its base, so the first parent is what it would change.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7.0.0
        with:
          node-version: 24
      - name: Synthesize the base
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          npm ci
          npx --no -- cdk synth --quiet --no-lookups --no-notices --output "$RUNNER_TEMP/base.out"
      - name: Synthesize the pull request
        run: |
          npm ci
          npx --no -- cdk synth --quiet --no-lookups --no-notices --output cdk.out
      - name: Compare
        env:
          # Name the tag that marks your sensitive data. Add "--fail-on gain" to fail whenever anyone gains access, and
          # "--strict" to fail on warnings.
          FLAGS: --sensitive tier=restricted --fail-on sensitive
        run: |
          mkdir "$RUNNER_TEMP/review"
          compare() { npx --no -- lakelinks diff "$RUNNER_TEMP/base.out" cdk.out $FLAGS --format "$1" > "$RUNNER_TEMP/review/$2"; }
          status=0
          compare markdown access.md || status=$?
          # Exit code 1 is a verdict, and anything higher means that there is none.
          if [ "$status" -gt 1 ]; then rm "$RUNNER_TEMP/review/access.md"; exit "$status"; fi
          cat "$RUNNER_TEMP/review/access.md" >> "$GITHUB_STEP_SUMMARY"
          compare sarif access.sarif || [ $? -eq 1 ]
          exit "$status"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a
        if: ${{ !cancelled() }}
        with:
          name: review
          path: ${{ runner.temp }}/review

  # This job can write, so it runs none of the pull request's code and passes the comparison on only as files.
  # The token for a fork's pull request cannot write. Read its comparison in the summary of the run.
  report:
    needs: diff
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      pull-requests: write
      security-events: write
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c
        # Without a comparison there is no artifact, and the comment must say so in place of an earlier "passed".
        continue-on-error: true
        with:
          name: review
          path: review
      - name: Post the comment, or update it
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARKER: <!-- lakelinks diff -->
        run: |
          echo "$MARKER" > comment.md
          if [ -s review/access.md ]; then
            cat review/access.md >> comment.md
          else
            printf '### Lake Formation access: failed\n\nThe two sides could not be compared. See the log of the run.\n' >> comment.md
          fi
          ids=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id')
          id=$(echo "$ids" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id" --field body=@comment.md
          else
            gh api --silent "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" --field body=@comment.md
          fi
      - name: Label it while it opens sensitive data
        if: ${{ !cancelled() && hashFiles('review/access.sarif') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          LABEL: sensitive-data
        run: |
          labels="repos/$GITHUB_REPOSITORY/issues/$NUMBER/labels"
          if jq --exit-status 'any(.runs[].results[]; .ruleId == "sensitive-gained")' review/access.sarif > /dev/null; then
            gh api --silent "$labels" --raw-field "labels[]=$LABEL"
          elif gh api --paginate "$labels" --jq '.[].name' | grep --quiet --line-regexp "$LABEL"; then
            gh api --silent --method DELETE "$labels/$LABEL"
          fi
      # A private repository needs code scanning to be enabled. Remove this step if it is not.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('review/access.sarif') != '' }}
        with:
          sarif_file: review/access.sarif
          category: lakelinks-diff
