"""Commits, and the range that a check compares."""

from typing import NamedTuple

# The id of the pretended commit that holds the uncommitted files.
WORKTREE = "worktree"


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: str
    message: str
    date: str = ""  # The committer's, in ISO 8601.


class Range(NamedTuple):
    """Without a base, the range is the whole history and everything in it is new."""

    base_name: str | None
    base: str | None
    head: str | None
    merge_bases: tuple[str, ...]
    commits: list[Commit]  # Parents come before their children.

    @property
    def ends_uncommitted(self) -> bool:
        return bool(self.commits) and self.commits[-1].id == WORKTREE
