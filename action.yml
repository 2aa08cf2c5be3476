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
    description: What a review compares, and where lint looks for new findings. The default is the pull request, from its merge base.
    default: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
  report:
    description: The folder for the report of a check or review.
    default: tmrender-report
  fail-on-change:
    description: Whether a review fails if a picture has changed. A broken map always fails it.
    default: "false"
  comment:
    description: Whether to post the summary as one comment on the pull request, which later pushes edit. It needs to write to pull requests.
    default: "false"
  picture-branch:
    description: A branch for the action to make, which holds the pictures of a review's summary. It needs to write contents.
    default: ""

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
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_PICTURE_BRANCH: ${{ inputs.picture-branch }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ github.token }}
