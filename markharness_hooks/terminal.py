"""Whether anyone is at the terminal. Every hook asks this first, so it imports next to nothing."""

import os
import sys

# pre-commit gives hooks a pseudo-terminal, so `isatty` alone would take its log for a person.
_UNATTENDED = ("PRE_COMMIT", "GIT_INDEX_FILE", "CI")


def person_is_watching() -> bool:
    return sys.stderr.isatty() and not any(os.environ.get(name) for name in _UNATTENDED)
