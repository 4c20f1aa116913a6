"""The one way to change files: under the Rust tool's lock, and all or nothing."""

import os
import stat
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple, Self

from markharness_hooks.authoring.disk.confined import JOURNAL, Confined, checked_path, parents
from markharness_hooks.authoring.disk.journal import Journal, Recovery, recover
from markharness_hooks.authoring.disk.lock import identity_lock
from markharness_hooks.authoring.disk.plan import Plan, Step, digest
from markharness_hooks.model.errors import Refused

Action = Literal["create", "update", "remove"]


class Change(NamedTuple):
    path: str
    action: Action


@dataclass
class _File:
    old: bytes | None
    new: bytes | None
    mode: int | None

    @property
    def action(self) -> Action:
        if self.old is None:
            return "create"
        if self.new is None:
            return "remove"
        return "update"


def write_pending(project_root: Path) -> bool:
    """Whether a write is under way or was interrupted, so that the files may hold only part of it."""
    return os.path.lexists(project_root / JOURNAL)


class Transaction:
    """Collects changes inside a `with` block, and applies them if the block ends without an exception.

    Paths are relative to `root`. That is the project root, or a folder above it in the same repository
    when `lock_root` names the project. Entering takes the lock and recovers from an interrupted write, so read
    the project inside the block. A `dry_run` creates and changes nothing. `progress` gets (done, total).
    """

    def __init__(
        self,
        root: Path,
        *,
        lock_root: Path | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._root = root.resolve()
        self._project_root = (lock_root or root).resolve()
        self._levels_up = len(self._project_root.relative_to(self._root).parts)
        self._dry_run = dry_run
        self._progress = progress or (lambda done, total: None)
        self._disk = Confined(self._root)
        self._files: dict[str, _File] = {}
        self._removed_folders: set[str] = set()
        self.recovered: Recovery | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(identity_lock(self._project_root, read_only=self._dry_run))
            if not self._dry_run:
                self.recovered = recover(self._project_root)
            elif write_pending(self._project_root):
                raise Refused(
                    f"an earlier write was interrupted, and the files may hold only part of it ({JOURNAL})",
                    "run the interrupted command again: any command that writes first finishes or undoes it",
                )
            self._lock = stack.pop_all()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._lock:
            if failure is None:
                plan = self._plan()
                if plan.steps and not self._dry_run:
                    self._commit(plan)

    def read(self, path: str) -> bytes | None:
        """The file as this transaction would leave it, or None.

        A file that is read here and then changed is refused if someone else edits it in between.
        """
        return self._file(path).new

    def write(self, path: str, data: bytes) -> None:
        self._file(path).new = data

    def move(self, source: str, target: str) -> None:
        """Moves one file, with its permissions, to a free place."""
        source_file, target_file = self._file(source), self._file(target)
        if source_file.new is None:
            raise Refused(f"cannot move {source}: there is no such file", "run the command again")
        if source_file is target_file or self._is_one_file(source, target):
            return
        if target_file.new is not None:
            raise Refused(f"cannot move {source}: {target} exists", "move or delete that file first")
        target_file.new = source_file.new
        target_file.mode = source_file.mode
        source_file.new = None

    def remove(self, path: str) -> None:
        """Removes a file, or a folder with all that is in it. What is absent is left so."""
        path = checked_path(path)
        if not self._remove_from_disk(path):
            return
        for other, file in self._files.items():
            if other.startswith(path + "/"):
                file.new = None

    def changes(self) -> list[Change]:
        """What differs from the files as they were, sorted by path. It still answers after the block."""
        return [Change(path, file.action) for path, file in sorted(self._files.items()) if file.old != file.new]

    def _file(self, path: str) -> _File:
        path = checked_path(path)
        if path not in self._files:
            data = self._disk.read(path)
            mode = None if data is None else self._disk.file_mode(path)
            self._files[path] = _File(data, data, mode)
        return self._files[path]

    def _remove_from_disk(self, path: str) -> bool:
        """Whether `path` may be a folder, with planned files in it that the disk does not have."""
        status = self._disk.status(path)
        if not status or not stat.S_ISDIR(status.st_mode):
            self._file(path).new = None
            return status is None
        self._removed_folders.update([path, *parents(path)])
        for name in self._disk.names_in(path):
            self._remove_from_disk(f"{path}/{name}")
        return True

    def _is_one_file(self, first: str, second: str) -> bool:
        """Where the disk ignores letter case, `Pay/x.yml` and `pay/x.yml` are one file."""
        if first.casefold() != second.casefold():
            return False
        one, other = self._disk.status(first), self._disk.status(second)
        return bool(one and other and os.path.samestat(one, other))

    def _plan(self) -> Plan:
        kept = {path.casefold(): path for path, file in self._files.items() if file.new is not None}
        steps = []
        needed: set[str] = set()
        vacated = set(self._removed_folders)
        for path, action in self.changes():
            if action == "remove" and self._is_one_file(path, kept.get(path.casefold(), "")):
                continue
            if action == "remove":
                vacated.update(parents(path))
            else:
                needed.update(parents(path))
            steps.append(Step(path, digest(self._files[path].old), digest(self._files[path].new)))
        clashes = needed.intersection(kept.values())
        if clashes:
            raise Refused(f"{min(clashes)} would be both a file and a folder", "give one of them another name")
        new_folders = [folder for folder in needed if not self._disk.has_folder(folder)]
        return Plan(self._levels_up, steps, new_folders, list(vacated))

    def _commit(self, plan: Plan) -> None:
        files = [self._files[step.path] for step in plan.steps]
        done = count(1)
        Journal(self._project_root, plan).commit(
            [(file.new, file.mode) for file in files], lambda: self._progress(next(done), 2 * len(files))
        )
