# Copy this to .github/workflows/keyboard.yml, and set the repository variable
# IOS_SAFARI_REPOSITORY to OWNER/NAME of your copy of ios-safari.
name: iOS keyboard

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.IOS_SAFARI_REPOSITORY }}
          path: .ios-safari
      # Build your pages here, or start your server in the background.
      - uses: ./.ios-safari/.github/actions/check
        with:
          # Built files, or addresses such as localhost:3000/signup.
          pages: |
            public/signup.html
          fail-on: error
          # To fail only on new findings, make this file with --update-baseline, and commit it.
          # baseline: keyboard-baseline.json

  # For a large site, these two jobs take the place of the one above. Remove the "if" to turn them on.
  shard:
    if: vars.IOS_SAFARI_SHARDS == 'on'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.IOS_SAFARI_REPOSITORY }}
          path: .ios-safari
      - uses: ./.ios-safari/.github/actions/check
        continue-on-error: true # the merge gives the verdict
        with:
          arguments: --urls pages.txt --shard ${{ matrix.shard }}/3
          artifact: shard-${{ matrix.shard }}

  merge:
    needs: shard
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.IOS_SAFARI_REPOSITORY }}
          path: .ios-safari
      - uses: actions/setup-go@v6
        with:
          go-version-file: .ios-safari/go.mod
          cache: false
      - uses: actions/download-artifact@v6
        with:
          pattern: shard-*
          path: shards
      - run: go build -C .ios-safari -o "$RUNNER_TEMP/ios-safari" ./cmd/ios-safari
      # It fails if a shard is missing. It takes --baseline and --update-baseline as the check does.
      - run: '"$RUNNER_TEMP/ios-safari" merge shards/* --out keyboard-report --fail-on error'
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: keyboard-report-merged
          path: keyboard-report
