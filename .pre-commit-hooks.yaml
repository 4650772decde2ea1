- id: disabled-tests
  name: no new disabled tests
  description: Refuses a commit that skips, focuses or stubs a test.
  entry: scripts/pre-commit.sh --staged
  language: script
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

# The option keeps the scanner from taking an empty list of files for hook mode.
- id: disabled-tests-in-files
  name: no disabled tests
  description: Refuses any skipped, focused or stubbed test in the files given, new or not.
  entry: scripts/pre-commit.sh --format text
  language: script
  files: '(?i)\.([cm]?[jt]sx?|py|rs|go|java|kts?|rb|cs|php|swift|c|cc|cpp|cxx|cu|h|hh|hpp|hxx|exs?|dart|bats|sh|bash)$'
  require_serial: true
