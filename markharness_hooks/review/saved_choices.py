"""The pairs confirmed on a terminal, kept on disk until a commit holds them."""

import os
from collections.abc import Iterable
from contextlib import suppress

from markharness_hooks.atomic_write import replacing
from markharness_hooks.git.repository import Repository


class SavedChoices:
    """Holds sealed lines, so a choice lapses by itself when a side of its pair changes."""

    def __init__(self, repository: Repository) -> None:
        self._path = os.path.join(repository.git_dir, "MARKHARNESS_REVIEW")
        self.lines: set[str] = set()
        with suppress(FileNotFoundError), open(self._path, encoding="utf-8", errors="replace") as file:
            self.lines = set(file.read().splitlines())

    def add(self, lines: Iterable[str]) -> None:
        self._save(self.lines.union(lines))

    def forget(self, lines: Iterable[str]) -> None:
        self._save(self.lines.difference(lines))

    def _save(self, lines: set[str]) -> None:
        if lines == self.lines:
            return
        self.lines = lines
        if lines:
            with replacing(self._path) as file:
                file.writelines(f"{line}\n".encode() for line in sorted(lines))
        else:
            with suppress(FileNotFoundError):
                os.remove(self._path)
