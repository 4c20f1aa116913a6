"""Asks Git what changed, before anything else is imported. `subprocess` alone would add a fifth to a hook's time."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_PATHSPEC_VARIABLES = tuple(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
DIFF_INDEX = ("diff-index", "-z", "--no-renames", "--ignore-submodules=dirty")
DIFF_STAGED = (*DIFF_INDEX, "--cached", "--ita-invisible-in-index")
DIFF_TREES = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none")

# Paths from the top level, each with the mode and id that it has got. None is a deletion.
Entries = dict[str, tuple[str, str] | None]
MERGE_CONFLICT = ("unmerged", "")


def git_environment() -> dict[str, str]:
    """Ours, changed so that Git reads paths and objects as they are, writes no index, and asks no question."""
    environment = {name: value for name, value in os.environ.items() if name not in _PATHSPEC_VARIABLES}
    environment.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_REPLACE_OBJECTS="1", GIT_TERMINAL_PROMPT="0")
    return environment


def parse_diff(output: bytes) -> Entries:
    fields = os.fsdecode(output).split("\0")[:-1]
    entries: Entries = {}
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, oid, status = header.split(" ")
        if status == "U":
            entries[path] = MERGE_CONFLICT
        else:
            entries[path] = None if status == "D" else (mode, oid)
    return entries


class RunningDiff:
    """Git works in the current folder while the caller goes on. Raises `OSError` if it cannot start."""

    def __init__(self, arguments: list[str], environment: dict[str, str]) -> None:
        self._wait: Callable[[], int]
        self._reading, writing = os.pipe()
        try:
            if sys.platform == "win32":
                import subprocess

                streams = {"stdout": writing, "stderr": subprocess.DEVNULL}
                self._wait = subprocess.Popen(["git", *arguments], env=environment, **streams).wait
            else:
                streams = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
                process = os.posix_spawnp("git", ["git", *arguments], environment, file_actions=streams)
                self._wait = lambda: os.waitpid(process, 0)[1]
        finally:
            os.close(writing)

    def entries(self) -> Entries | None:
        """Waits for Git. None if it failed."""
        with open(self._reading, "rb") as pipe:
            output = pipe.read()
        return None if self._wait() else parse_diff(output)
