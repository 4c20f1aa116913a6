"""Names and short cuts for tests on the `tracked` project."""

DOCUMENT = "docs/returns.md"
TESTS = "tests/test_returns.py"
LAST_DAY = f"{TESTS}::test_last_day"
TOO_LATE = f"{TESTS}::test_too_late"
LABEL = f"{TESTS}::test_label_is_prepaid"
TRACK = 'track:\n  requirements: ["docs/**"]\n  tests: ["tests/**"]\n'


def shorten_window(repo):
    repo.edit(DOCUMENT, "30 days", "14 days")


def start_from(repo, files):
    """Commits these files on `main`, and starts `work` afresh from there."""
    repo.git("switch", "--quiet", "main")
    for path, content in files.items():
        repo.write(path, content)
    repo.commit("Add files")
    repo.git("switch", "--quiet", "--force-create", "work")
