# pre-commit installs refute in an environment of its own. refute finds the project's
# interpreter by itself; name another with `args: [--python, PATH]`.
- id: refute
  name: refute check
  description: Find made-up names, and docstring examples that do not hold.
  entry: refute check --force-exclude
  language: python
  types_or: [python, jupyter]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: refute-commitmsg
  name: refute commitmsg
  description: Check a commit message against the staged diff.
  entry: refute commitmsg
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0

- id: refute-gate
  name: refute gate
  description: Check each commit message on the branch against its own diff.
  entry: refute gate --commits
  language: python
  stages: [pre-push, manual]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
