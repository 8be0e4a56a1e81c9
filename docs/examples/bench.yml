# Measures a pull request against its base. Copy it, with bench-comment.yml, to .github/workflows/.
#
# This job runs the pull request's code, so it has a read-only token and no secrets, and it leaves
# the commenting to bench-comment.yml. Give it a runner that is thrown away after each job, and have
# GitHub ask for approval before it runs workflows from forks.
name: bench

on: pull_request

permissions:
  contents: read

concurrency:
  group: bench-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  measure:
    runs-on: [self-hosted, linux] # with a GPU, nvcc, and bench-compare installed
    timeout-minutes: 30
    env:
      BENCHMARK: bench/saxpy.cu
      BENCH_CFLAGS: -Iinclude
      THRESHOLD: 1%
      GIT_LFS_SKIP_SMUDGE: 1 # remove this if the benchmark reads files from Git LFS
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # HEAD is the merge commit; its first parent, and that one's submodules, are needed
          submodules: recursive
          persist-credentials: false

      - name: Measure
        run: |
          mkdir -p "$RUNNER_TEMP/report"
          bench-run --git HEAD^1..HEAD "$BENCHMARK" --cflags "$BENCH_CFLAGS" --device cuda \
            --threshold "$THRESHOLD" --gate --db "$RUNNER_TEMP/report/bench.db" \
            --out "$RUNNER_TEMP/report" --format markdown > "$RUNNER_TEMP/report/comment.md"

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          comment="$RUNNER_TEMP/report/comment.md"
          [ -s "$comment" ] || echo "Nothing was measured: see the job's log." > "$comment"
          cat "$comment" >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: bench-report
          path: ${{ runner.temp }}/report
