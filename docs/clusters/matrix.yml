# A GitHub Actions workflow that judges in four shards and merges them. It expects caserun's source
# in the folder `caserun` of your repository, as a submodule or a copy.
name: judge
on: push

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: cargo install --locked --path caserun
      - run: caserun run tests sol.cpp --shard ${{ matrix.shard }}/4 -q
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: outputs/report.csv

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: cargo install --locked --path caserun
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: caserun report shards/*/report.csv --report summary.md
      - run: cat summary.md >>"$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
