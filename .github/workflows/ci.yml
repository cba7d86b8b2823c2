name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 50
    steps:
      - uses: actions/checkout@v5
        with:
          # The version, and "go install" from this checkout, need its history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow the user namespaces of WebKit's sandbox and mmdebstrap
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - name: Build the packages of both architectures
        run: make dist
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: dist/

  # The README's two commands, on each other system that it names.
  systems:
    name: ${{ matrix.container || matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-26.04
          - runner: ubuntu-24.04
            container: debian:12
          - runner: ubuntu-24.04
            container: debian:13
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - if: matrix.container
        run: apt-get update -qq && apt-get install -qq --yes --no-install-recommends ca-certificates git make
      - if: ${{ !matrix.container }}
        name: Allow the user namespaces of WebKit's sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: matrix.container
        name: Trust the checkout, which is another user's
        run: git config --global safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: make demo
      - run: make test

  sim-vm:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - name: Allow the user namespaces of mmdebstrap
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-vm
