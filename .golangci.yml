version: "2"

run:
  build-tags: [simvm]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    staticcheck:
      dot-import-whitelist: [github.com/iossafari/ios-safari/internal/testkit/e2e]
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    usetesting:
      # t.Context is already cancelled in a clean-up, and t.TempDir can be too long for a socket.
      context-background: false
      os-mkdir-temp: false
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: _test\.go
        linters: [gocognit, unparam]
      # The end-to-end tests are written in the harness's words.
      - path: ^tests/.*_test\.go
        text: dot-imports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
    - goimports
