name: iOS keyboard check
description: Find what the iOS keyboard breaks on your pages, on a simulated phone. For Ubuntu runners and Debian or Ubuntu containers.

inputs:
  pages:
    description: Addresses or files to check, one a line.
    default: ""
  config:
    description: A file of screens and the steps that reach them. Give its variables in the step's env.
    default: ""
  baseline:
    description: A file of accepted findings, made with --update-baseline. Only other findings fail the step.
    default: ""
  fail-on:
    description: The least level that fails the step, error or warning.
    default: warning
  arguments:
    description: More flags for ios-safari check, quoted as in a shell. Nothing in them is expanded or run.
    default: ""
  out:
    description: The folder for report.html, report.json, junit.xml, summary.md and the screenshots.
    default: keyboard-report
  artifact:
    description: The name under which that folder is kept. Give each job of a matrix its own, or none to keep nothing.
    default: keyboard-report

outputs:
  status:
    description: 0 if all is well, 1 if there are problems, 2 if something could not be checked.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Install ios-safari
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
    - name: Check the pages
      id: check
      shell: bash
      env:
        INPUT_PAGES: ${{ inputs.pages }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_OUT: ${{ inputs.out }}
      run: '"$GITHUB_ACTION_PATH/run"'
    - if: always() && inputs.artifact != ''
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        if-no-files-found: ignore
