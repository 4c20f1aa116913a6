# Every hook sets `always_run`, or a commit that only deletes files would pass unchecked.
# Every hook sets `verbose`, or pre-commit would hide its warnings and notes.
- id: markharness-schema
  name: markharness schema
  description: Checks that the knowledge files are well formed and that their references hold.
  entry: markharness-hooks validate
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: markharness-stale-pins
  name: markharness stale pins
  description: Finds requirements whose source changed after they were pinned.
  entry: markharness-hooks pins
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: markharness-trailers
  name: markharness trailers
  description: Checks and seals the Spec-Reviewed trailers of a commit message.
  entry: markharness-hooks trailers --commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: markharness-alignment
  name: markharness alignment
  description: Stops a push in which a requirement changed without its test, or the reverse.
  entry: markharness-hooks alignment
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: markharness-check
  name: markharness check
  description: Runs all four checks.
  entry: markharness-hooks check
  language: python
  stages: [manual]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
