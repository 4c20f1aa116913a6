"""What a commit hook printed last time, which it prints again while none of its inputs has changed.

Most commits touch nothing that a hook reads, and importing the checks is then most of its time.
So this module imports next to nothing, not even `typing`. It judges nothing either: on any doubt, the checks run.
"""

import marshal
import os
import re
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress

from markharness_hooks.git.program import DIFF_STAGED, DIFF_TREES, git_environment, run_git
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.progress import person_is_watching
from markharness_hooks.store.fingerprint import code_fingerprint

CACHE_FOLDER = "markharness-hooks"
_HOOKS = ("validate", "pins", "trailers")
# These choose the repository, or the colours.
_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "NO_COLOR", "TERM")
# Git's diff slows down as HEAD moves away from the remembered tree. A full run remembers a newer one.
_MOST_CHANGED_PATHS = 500
_LONGEST_MESSAGE_BYTES = 64 * 1024
_CHECKSUM_BYTES = 4

# Paths from the top level, each with the mode and id that it has got. None is a deletion.
Entries = dict[str, tuple[str, str] | None]


class Paths:
    """A set of paths: those that are listed, and those in which one of the regular expressions is found."""

    def __init__(self, listed: Iterable[str] = (), patterns: Iterable[str] = ()) -> None:
        self.listed = set(listed)
        self.patterns = set(patterns)

    def __bool__(self) -> bool:
        return bool(self.listed or self.patterns)

    def __contains__(self, path: str) -> bool:
        return path in self.listed or any(re.search(pattern, path) for pattern in self.patterns)


class Inputs:
    """All that a hook's output depends on, besides the code and the command line."""

    def __init__(self) -> None:
        self.read = Paths()  # Their staged content counts.
        self.not_staged = Paths()  # The output would differ if the commit changed one of them.
        self.absent_files: list[str] = []  # Places on disk.
        self.present_objects: list[str] = []
        self.message_file: str | None = None  # It holds nothing like a trailer.
        self.are_all_known = True


def remember(words: list[str], git_dir: str, inputs: Inputs, tree: str, staged: Entries, output: str) -> None:
    """For a run that exited with 0. `staged` is how the index differed from `tree`, which is HEAD's."""
    location = _location(words)
    if location is None or not inputs.are_all_known:
        return
    if any(path in inputs.not_staged for path in staged) or not _disk_agrees(inputs):
        return
    stored_inputs = vars(inputs) | {"read": vars(inputs.read), "not_staged": vars(inputs.not_staged)}
    data = marshal.dumps((stored_inputs, tree, _only(inputs.read, staged), output))
    with suppress(OSError):
        cache_folder = os.path.dirname(location)
        if os.path.samefile(os.path.dirname(cache_folder), git_dir):
            os.makedirs(cache_folder, exist_ok=True)
            with open(location, "wb") as file:
                file.write(_checksum(words, data) + data)


def recall(words: list[str]) -> str | None:
    """The output of this command line, if it is sure to be that of last time. Its exit code is then 0."""
    location = _location(words)
    if location is None:
        return None
    try:
        with open(location, "rb") as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    if checksum != _checksum(words, data):
        return None
    stored_inputs, tree, entries, output = marshal.loads(data)
    inputs = Inputs()
    vars(inputs).update(
        stored_inputs, read=Paths(**stored_inputs["read"]), not_staged=Paths(**stored_inputs["not_staged"])
    )
    with suppress(CannotCheck):  # Git cannot be started, which the full run reports.
        if _disk_agrees(inputs) and _git_agrees(inputs, tree, entries):
            return str(output)
    return None


def _location(words: list[str]) -> str | None:
    """Beside the index, because asking Git for its directory would be one more call."""
    if not words or words[0] not in _HOOKS or person_is_watching():
        return None
    git_dir = os.path.dirname(os.environ.get("GIT_INDEX_FILE", ".git/index"))
    return os.path.join(git_dir, CACHE_FOLDER, f"last-{words[0]}")


def _checksum(words: list[str], data: bytes) -> bytes:
    """Fits only if the file is whole, and was written by this code for this call."""
    variables = [os.environ.get(name) for name in _VARIABLES]
    is_committing = bool(os.environ.get("GIT_INDEX_FILE"))
    call = ascii([code_fingerprint(), words, os.getcwd(), variables, is_committing, sys.stdout.isatty()])
    return zlib.crc32(data, zlib.crc32(call.encode())).to_bytes(_CHECKSUM_BYTES)


def _disk_agrees(inputs: Inputs) -> bool:
    if any(map(os.path.lexists, inputs.absent_files)):
        return False
    return inputs.message_file is None or is_plain_message(inputs.message_file)


def is_plain_message(location: str) -> bool:
    from markharness_hooks.formats.trailers import read_message

    try:
        if not os.path.isfile(location) or os.path.getsize(location) > _LONGEST_MESSAGE_BYTES:
            return False
        with open(location, encoding="utf-8", newline="") as file:
            text = file.read()
    except (OSError, UnicodeDecodeError):
        return False
    # Line by line, so that the answer holds wherever a code fence opens or Git cuts the message off.
    messages = map(read_message, text.split("\n"))
    return "\0" not in text and not any(message.trailers or message.uncounted for message in messages)


def _git_agrees(inputs: Inputs, tree: str, entries: Entries) -> bool:
    staged = _diff([*DIFF_STAGED, tree, "--"])
    if staged is None or _only(inputs.read, staged) != entries:
        return False
    if inputs.not_staged:
        committed = _diff([*DIFF_TREES, tree, "HEAD", "--"], GIT_INDEX_FILE=os.path.join(".git", "no such index"))
        if committed is None or _only(inputs.not_staged, committed) != _only(inputs.not_staged, staged):
            return False
    if inputs.present_objects:
        request = "".join(f"{oid}\n" for oid in inputs.present_objects).encode()
        answer = run_git(["cat-file", "--batch-check=%(objectname)"], ".", git_environment(), request)
        return answer.stdout == request
    return True


def _diff(arguments: list[str], **variables: str) -> Entries | None:
    answer = run_git(arguments, ".", git_environment() | variables)
    fields = os.fsdecode(answer.stdout).split("\0")[:-1]
    if answer.returncode or len(fields) > 2 * _MOST_CHANGED_PATHS:
        return None
    entries: Entries = {}
    for header, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, oid, status = header.split(" ")
        if status == "U":  # A merge conflict.
            return None
        entries[path] = None if status == "D" else (mode, oid)
    return entries


def _only(paths: Paths, entries: Entries) -> Entries:
    return {path: entry for path, entry in entries.items() if path in paths}
