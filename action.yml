name: smem-tidy
description: Find shared-memory faults in CUDA source, with no GPU
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: Files and directories to lint
    default: .
  args:
    description: More options, and compiler flags after `--`
    default: ""
  baseline:
    description: A file written by `--write-baseline`; only findings that are not in it fail the step
    default: ""
  shard:
    description: "`I/N`, to lint one part of the project"
    default: ""
  sarif:
    description: Also write the findings to this file as SARIF
    default: ""

runs:
  using: composite
  steps:
    - name: Restore the built tool
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cache/smem-tidy/builds
        key: smem-tidy-${{ runner.os }}-${{ runner.arch }}-${{ env.ACTION_REF }}
      env:
        ACTION_REF: ${{ github.action_ref }}
    - name: Lint
      shell: bash
      run: XDG_CACHE_HOME="$RUNNER_TEMP/cache" "$GITHUB_ACTION_PATH/tool/integration/github-action"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SARIF: ${{ inputs.sarif }}
