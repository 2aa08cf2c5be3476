name: tmrender
description: Lint Tiled maps, check them against goldens, or show what a pull request does to them.

inputs:
  command:
    description: lint, check or review.
    required: true
  paths:
    description: The maps or folders, one a line. The default is the whole repository, without tmrender's own copy.
    default: "."
  options:
    description: More options for tmrender, with quotes as in a shell. Nothing in them is expanded.
    default: ""
  revisions:
    description: What a review compares. The default is the pull request, from its merge base.
    default: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
  report:
    description: The folder for the report of a check or review.
    default: tmrender-report
  fail-on-change:
    description: Whether a review fails if a picture has changed. A broken map always fails it.
    default: "false"

outputs:
  status:
    description: tmrender's status, which is 0 for success, 1 for a finding and 2 for an error.
    value: ${{ steps.run.outputs.status }}

# Inputs reach the scripts only through the environment, so no name is ever read as code.
runs:
  using: composite
  steps:
    - name: Build tmrender
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/build"'
    - name: Run tmrender
      id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action/run"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_REVISIONS: ${{ inputs.revisions }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
