# Runs the code of this checkout: activate the `.venv` that `make test lint` fills.
default_install_hook_types: [pre-commit, commit-msg, pre-push]
repos:
  - repo: local
    hooks:
      - id: markharness-schema
        name: markharness schema
        entry: markharness-hooks validate
        language: system
        stages: [pre-commit]
        pass_filenames: false
        always_run: true
        verbose: true
      - id: markharness-stale-pins
        name: markharness stale pins
        entry: markharness-hooks pins
        language: system
        stages: [pre-commit]
        pass_filenames: false
        always_run: true
        verbose: true
      - id: markharness-trailers
        name: markharness trailers
        entry: markharness-hooks trailers --commit-msg
        language: system
        stages: [commit-msg]
        always_run: true
        verbose: true
      - id: markharness-alignment
        name: markharness alignment
        entry: markharness-hooks alignment
        language: system
        stages: [pre-push]
        pass_filenames: false
        always_run: true
        verbose: true
      - id: markharness-check
        name: markharness check
        entry: markharness-hooks check
        language: system
        stages: [manual]
        pass_filenames: false
        always_run: true
        verbose: true
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types: [python]
        stages: [pre-commit]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
        stages: [pre-commit]
