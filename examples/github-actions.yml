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
