# pre-commit installs refute in an environment of its own. refute finds the project's
# interpreter by itself; name another with `args: [--python, PATH]`.
- id: refute
  name: refute check
  description: Find the names and docstring examples that the commit or the push breaks.
  entry: refute check --pre-commit
  language: python
  types_or: [python, jupyter, markdown, pyproject]
  always_run: true  # deleting a module names no file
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
  description: Check each commit message that is pushed against its own diff.
  entry: refute gate --commits
  language: python
  stages: [pre-push, manual]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
