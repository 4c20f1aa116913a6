track:
  requirements: [docs/requirements.md]
  tests: ["tests/**/test_*.py"]
  keys: 'MH-\d+'
