name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/cache@v5  # so that only what has changed is rolled and drawn
        with:
          path: ~/.cache/balance
          key: balance-${{ github.run_id }}
          restore-keys: balance-
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}  # a failed balance check is when the reports are most wanted
        with:
          name: reports
          path: |
            reports/build/*.pdf
            reports/build/*.csv
            reports/build/*.html
