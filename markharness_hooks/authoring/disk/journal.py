"""Changes many files all or nothing, and recovers from a write that was cut short.

Step N keeps its new content in `N.new` and the former file in `N.old`. Once all is staged the plan is
saved as `applying.json`. From then on files are only renamed, which takes no disk space, and the
staged files that remain show how far the write got. The plan's name is the state: it becomes
`done.json` or `undoing.json`. A journal without a plan has changed nothing.
"""

import os
import posixpath
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from markharness_hooks.authoring.disk.confined import JOURNAL, Confined, refusal
from markharness_hooks.authoring.disk.plan import Plan, Step, digest
from markharness_hooks.model.errors import Refused

_APPLYING = "applying.json"
_UNDOING = "undoing.json"
_DONE = "done.json"
_STATES = (_APPLYING, _UNDOING, _DONE)
# A flush guards against a power cut only, and takes milliseconds: too long for each file of a bulk write.
_FLUSHED_STEPS = 100

Recovery = Literal["finished", "undone"]


class Journal:
    def __init__(self, project_root: Path, plan: Plan) -> None:
        self._folder = project_root / JOURNAL
        self._plan = plan
        self._root = plan.root(project_root)

    def commit(self, contents: Iterable[tuple[bytes | None, int | None]], advance: Callable[[], None]) -> None:
        """`contents` has each step's data and permissions. `advance` is called twice for each step."""
        try:
            self._stage(contents, advance)
            self._apply(range(len(self._plan.steps)), advance)
        except BaseException as failure:
            self._clean_up_after_failure()
            if isinstance(failure, OSError):
                raise refusal(f"write {JOURNAL}", failure) from failure
            raise
        # The write stands. The next one clears whatever cannot be cleared now.
        with suppress(OSError):
            self._close(self._plan.vacated_folders)

    def recover(self, state: str) -> Recovery:
        """Undoes the write, unless the user has edited its result and the rest of it can still be applied."""
        if state == _APPLYING:
            waiting = [index for index in range(len(self._plan.steps)) if not self._is_applied(index)]
            if not self._should_finish(set(waiting)):
                return self._undo()
            self._apply(waiting, lambda: None)
        elif state == _UNDOING:
            return self._undo()
        self._close(self._plan.vacated_folders)
        return "finished"

    def _stage(self, contents: Iterable[tuple[bytes | None, int | None]], advance: Callable[[], None]) -> None:
        self._folder.mkdir()
        _save(self._folder / ".gitignore", b"*\n")
        files = Confined(self._root)
        for index, (step, (data, mode)) in enumerate(zip(self._plan.steps, contents, strict=True)):
            try:
                if data is not None:
                    _save(self._staged_file(index, "new"), data, mode, flush=index < _FLUSHED_STEPS)
                    if step.old:
                        _require_unchanged(files, step)
                        _back_up(files.locate(step.path), self._staged_file(index, "old"))
            except OSError as error:
                raise refusal(f"write {step.path}", error) from error
            advance()
        _save(self._folder / "plan.new", self._plan.to_bytes(), flush=True)
        os.replace(self._folder / "plan.new", self._folder / _APPLYING)

    def _apply(self, indexes: Iterable[int], advance: Callable[[], None]) -> None:
        files = Confined(self._root)
        for index in indexes:
            step = self._plan.steps[index]
            _require_unchanged(files, step)
            try:
                if step.new:
                    files.make_folder(posixpath.dirname(step.path))
                    os.replace(self._staged_file(index, "new"), files.locate(step.path))
                else:
                    os.replace(files.locate(step.path), self._staged_file(index, "old"))
            except OSError as error:
                raise refusal(f"write {step.path}", error) from error
            advance()
        os.replace(self._folder / _APPLYING, self._folder / _DONE)

    def _should_finish(self, waiting: set[int]) -> bool:
        files = Confined(self._root)
        edited_since = False
        for index, step in enumerate(self._plan.steps):
            current = _digest_on_disk(files, step)
            is_untouched = current == step.old
            if is_untouched != (index in waiting):
                return False
            if current not in (step.old, step.new):
                edited_since = True
        return edited_since or not waiting

    def _clean_up_after_failure(self) -> None:
        try:
            if (self._folder / _APPLYING).exists():
                self._undo()
            elif (self._folder / _DONE).exists():
                self._close(self._plan.vacated_folders)
            elif self._folder.exists():
                _discard(self._folder)
        except OSError as error:
            raise Refused(
                f"the write failed, and so did undoing it: {error.strerror or error}",
                f"fix that and run the command again; it first restores the files from {JOURNAL}",
            ) from error

    def _undo(self) -> Recovery:
        with suppress(FileNotFoundError):
            os.replace(self._folder / _APPLYING, self._folder / _UNDOING)
        files = Confined(self._root)
        edited = []
        for index, step in reversed(list(enumerate(self._plan.steps))):
            if not self._is_applied(index):
                continue
            current = _digest_on_disk(files, step)
            if current == step.old:
                continue
            if current != step.new:
                edited.append(step.path)
            elif step.old:
                files.make_folder(posixpath.dirname(step.path))
                os.replace(self._staged_file(index, "old"), files.locate(step.path))
            else:
                os.unlink(files.locate(step.path))
        self._close(self._plan.new_folders)
        if edited:
            raise Refused(
                "an interrupted write was undone, except in files that were edited since: " + ", ".join(sorted(edited)),
                "they may hold part of that write: check them with `git diff`, then run the command again",
            )
        return "undone"

    def _is_applied(self, index: int) -> bool:
        if os.path.lexists(self._staged_file(index, "new")):
            return False
        return not self._plan.steps[index].old or os.path.lexists(self._staged_file(index, "old"))

    def _close(self, folders: list[str]) -> None:
        """Removes those of `folders` that are empty, then the journal."""
        files = Confined(self._root)
        for folder in sorted(folders, reverse=True):
            with suppress(OSError, Refused):
                if files.has_folder(folder):
                    os.rmdir(files.locate(folder))
        _discard(self._folder)

    def _staged_file(self, index: int, side: str) -> str:
        return f"{self._folder}/{index}.{side}"


def recover(project_root: Path) -> Recovery | None:
    """Finishes or undoes an interrupted write, if there is one. The caller holds the lock."""
    files = Confined(project_root)
    if not files.has_folder(JOURNAL):
        return None
    names = [name for name in files.names_in(JOURNAL) if files.file_mode(f"{JOURNAL}/{name}") is not None]
    try:
        for state in _STATES:
            if state in names:
                return _load(project_root, state).recover(state)
        _discard(project_root / JOURNAL)
    except OSError as error:
        raise refusal(f"recover from the interrupted write in {JOURNAL}", error) from error
    return "undone"


def _load(project_root: Path, state: str) -> Journal:
    try:
        return Journal(project_root, Plan.from_bytes((project_root / JOURNAL / state).read_bytes()))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError, Refused) as error:
        raise Refused(
            f"{JOURNAL}/{state}, the record of an interrupted write, is damaged: {error}",
            f"check the project with `git status`, then delete {JOURNAL} (`*.old` are former versions)",
        ) from error


def _digest_on_disk(files: Confined, step: Step) -> str | None:
    try:
        return digest(files.read(step.path))
    except Refused as refused:
        if isinstance(refused.__cause__, OSError):
            raise refused.__cause__ from None
        return "a link or a folder"


def _require_unchanged(files: Confined, step: Step) -> None:
    if digest(files.read(step.path)) != step.old:
        raise Refused(f"{step.path} was changed while this command ran", "run the command again")


def _save(path: str | Path, data: bytes, mode: int | None = None, *, flush: bool = False) -> None:
    with open(path, "xb") as file:
        if mode is not None:
            os.chmod(path, mode)
        file.write(data)
        if flush:
            file.flush()
            os.fsync(file.fileno())


def _back_up(path: str, backup: str) -> None:
    try:
        os.link(path, backup)
    except OSError:
        shutil.copy2(path, backup)


def _discard(folder: Path) -> None:
    # The plan goes first, as it is read against the staged files, and what hides those from Git goes last.
    for name in sorted(os.listdir(folder), key=lambda name: (name not in _STATES, name == ".gitignore")):
        path = os.path.join(folder, name)
        try:
            os.unlink(path)
        except PermissionError:
            # Windows does not delete a read-only file.
            os.chmod(path, 0o600)
            os.unlink(path)
    folder.rmdir()
