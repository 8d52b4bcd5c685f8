name: refute
description: Annotate made-up names and broken examples, and check a pull request's description against its diff.
branding:
  icon: x-circle
  color: red

inputs:
  check:
    description: Whether to run `refute check` and annotate what it finds.
    default: "true"
  paths:
    description: The files and folders to check, one on each line.
    default: "."
  python:
    description: The interpreter that has the project's packages. By default the project's environment, or else the python3 on PATH.
    default: ""
  diff:
    description: Whether to report only what the pull request broke, in any file.
    default: "false"
  run:
    description: Whether to run docstring examples. By default only on Linux, where the kernel enforces the sandbox.
    default: ""
  strict:
    description: Whether to fail on an import or example that could not be checked.
    default: "false"
  online:
    description: Whether to ask the package index about packages that are not installed.
    default: "false"
  gate:
    description: Whether to check the pull request's description against its diff.
    default: "true"
  fail-on:
    description: The verdict at which the gate fails. By default that of `refute gate`.
    default: ""
  comment:
    description: Whether to keep the gate's verdicts in one comment on the pull request.
    default: "false"
  token:
    description: The token for the comment. It needs write access to pull requests.
    default: ${{ github.token }}
  working-directory:
    description: The folder to run in.
    default: "."

# Inputs and the pull request's text reach a script only through `env`, so they stay data.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.14"
        update-environment: false

    - id: install
      name: Install refute
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        environment="$RUNNER_TEMP/refute"
        # setup-python's builds find libpython only in the tool cache of GitHub's own runners.
        if ! "$PYTHON" -I -c '' 2>/dev/null; then
          export LD_LIBRARY_PATH="${PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
          echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        fi
        "$PYTHON" -I -m venv "$environment"
        bin="$environment/bin"
        [ -d "$bin" ] || bin="$environment/Scripts"
        "$bin/python" -I -m pip install --quiet --no-compile --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/action-constraints.txt" "$GITHUB_ACTION_PATH"
        echo "refute=$bin/refute" >> "$GITHUB_OUTPUT"

    # The gate goes first: no code of the pull request has run by then, and it alone gets the token.
    - id: gate
      name: refute gate
      if: inputs.gate == 'true' && github.event.pull_request
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REFUTE: ${{ steps.install.outputs.refute }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        FAIL_ON: ${{ inputs.fail-on }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        PR_TITLE: ${{ github.event.pull_request.title }}
        PR_BODY: ${{ github.event.pull_request.body }}
        PR_BASE: ${{ github.event.pull_request.base.sha }}
        PR_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        [ -z "$LIBRARIES" ] || export LD_LIBRARY_PATH="$LIBRARIES"
        [ -z "${GITHUB_SERVER_URL:-}" ] || export GH_HOST="${GITHUB_SERVER_URL#*://}"
        args=(--desc=- --format=markdown "--base=$PR_BASE" "--head=$PR_HEAD")
        [ -z "$FAIL_ON" ] || args+=("--fail-on=$FAIL_ON")
        [ "$COMMENT" != true ] || args+=(--comment)
        "$REFUTE" gate "${args[@]}" <<< "$PR_TITLE"$'\n\n'"$PR_BODY" >> "$GITHUB_STEP_SUMMARY" || {
          status=$?
          echo "::error title=refute gate::The gate failed with status $status. See the job summary and this log."
          exit "$status"
        }

    - id: check
      name: refute check
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.check == 'true' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REFUTE: ${{ steps.install.outputs.refute }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        PATHS: ${{ inputs.paths }}
        PYTHON: ${{ inputs.python }}
        DIFF: ${{ inputs.diff }}
        RUN: ${{ inputs.run }}
        STRICT: ${{ inputs.strict }}
        ONLINE: ${{ inputs.online }}
        PR_BASE: ${{ github.event.pull_request.base.sha }}
        PR_HEAD: ${{ github.event.pull_request.head.sha }}
      run: |
        [ -z "$LIBRARIES" ] || export LD_LIBRARY_PATH="$LIBRARIES"
        # GitHub's merge of the pull request may rest on a later base than the event names.
        merged=$(git rev-parse --quiet --verify 'HEAD^2' 2>/dev/null) || true
        [ -z "$merged" ] || [ "$merged" != "$PR_HEAD" ] || PR_BASE='HEAD^1'
        args=(--format=github)
        [ -z "$PYTHON" ] || args+=("--python=$PYTHON")
        [ "$DIFF" != true ] || [ -z "$PR_BASE" ] || args+=("--diff=$PR_BASE")
        [ "$RUN" != true ] || args+=(--run)
        [ "$RUN" != false ] || args+=(--no-run)
        [ "$STRICT" != true ] || args+=(--strict)
        [ "$ONLINE" != true ] || args+=(--online)
        args+=(--)
        while IFS= read -r path; do [ -z "$path" ] || args+=("$path"); done <<< "$PATHS"
        "$REFUTE" check "${args[@]}"
