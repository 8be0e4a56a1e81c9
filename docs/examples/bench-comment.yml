# Keeps one comment on the pull request up to date with the report of bench.yml.
#
# This job can write, so it checks nothing out and runs nothing from the pull request. The report is
# only ever posted as text, and the pull request's number comes from GitHub, not from the artifact.
name: bench-comment

on:
  workflow_run:
    workflows: [bench]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: bench-report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}

      - name: Post or update the comment
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          MARK: <!-- bench-compare -->
        run: |
          api="repos/$GITHUB_REPOSITORY"
          number=$(gh api "$api/pulls" --paginate \
            --jq '.[] | select(.head.sha == env.HEAD_SHA) | .number' | sed -n 1p)
          [ -n "$number" ] || exit 0 # it has been closed, or pushed to again

          { echo "$MARK"; cat "$RUNNER_TEMP/report/comment.md"; } > "$RUNNER_TEMP/body"
          id=$(gh api "$api/issues/$number/comments" --paginate --jq '.[]
            | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK)))
            | .id' | sed -n 1p)
          if [ -n "$id" ]; then
            gh api --silent -X PATCH "$api/issues/comments/$id" -F "body=@$RUNNER_TEMP/body"
          else
            gh api --silent "$api/issues/$number/comments" -F "body=@$RUNNER_TEMP/body"
          fi
