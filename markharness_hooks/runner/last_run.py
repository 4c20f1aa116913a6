"""What a commit hook printed last time, which it prints again while none of its inputs has changed.

Most commits touch nothing that a hook reads, and importing the checks is then most of its time. So this module imports
next to nothing, not even `typing`, and what it needs to compare the inputs only once Git is at work. It judges nothing
either: on any doubt, the checks run.
"""

import marshal
import os
import sys
import zlib

from markharness_hooks.git.quick_diffs import DIFF_STAGED, DIFF_TREES, Entries, RunningDiff, git_environment
from markharness_hooks.terminal import person_is_watching

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

CACHE_FOLDER = "markharness-hooks"
_HOOKS = ("validate", "pins", "trailers")
# These choose the repository, or the colours.
_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "NO_COLOR", "TERM")
# Git's diff slows down as HEAD moves away from the remembered tree. A full run remembers a newer one.
_MOST_COMMITTED_PATHS = 500
_LONGEST_MESSAGE_BYTES = 256 * 1024
_CHECKSUM_BYTES = 4


class Paths:
    """A set of paths: those that are listed, and those in which one of the regular expressions is found."""

    def __init__(self, listed: set[str] | None = None, patterns: set[str] | None = None) -> None:
        self.listed = listed or set()
        self.patterns = patterns or set()

    def compiled(self) -> "list[re.Pattern[str]]":
        import re

        return [re.compile(pattern) for pattern in self.patterns]

    def among(self, entries: Entries) -> Entries:
        patterns = self.compiled()
        return {
            path: entry
            for path, entry in entries.items()
            if path in self.listed or any(pattern.search(path) for pattern in patterns)
        }


class Inputs:
    """All that a hook's output depends on, besides the code and the command line."""

    def __init__(self) -> None:
        self.read = Paths()  # Their staged content counts.
        self.not_staged = Paths()  # The output would differ if the commit changed one of them.
        self.absent_files: list[str] = []  # Places on disk.
        self.present_objects: list[str] = []
        self.message_file: str | None = None  # It holds nothing like a trailer.
        self.are_all_known = True


class Recalled:
    def __init__(self) -> None:
        self.output: str | None = None  # If there is one, the exit code is 0.
        self.staged: Entries | None = None  # What Git said on the way, so that a full run need not ask again.


def remember(words: list[str], git_dir: str, inputs: Inputs, tree: str, staged: Entries, output: str) -> None:
    """For a run that exited with 0. `staged` is how the index differed from `tree`, which is HEAD's."""
    from markharness_hooks.store.fingerprint import code_stamp

    location = _location(words)
    if location is None or not inputs.are_all_known or inputs.not_staged.among(staged) or not _disk_agrees(inputs):
        return
    stored_inputs = vars(inputs) | {"read": vars(inputs.read), "not_staged": vars(inputs.not_staged)}
    # The tree and the stamp are text, because another version of the code may find this file.
    data = f"{tree} {code_stamp()} ".encode() + marshal.dumps((stored_inputs, inputs.read.among(staged), output))
    cache_folder = os.path.dirname(location)
    try:
        if os.path.samefile(os.path.dirname(cache_folder), git_dir):
            os.makedirs(cache_folder, exist_ok=True)
            with open(location, "wb") as file:
                file.write(_checksum(words, data) + data)
    except OSError:
        return


def recall(words: list[str]) -> Recalled:
    recalled = Recalled()
    location = _location(words)
    if location is None:
        return recalled
    try:
        with open(location, "rb") as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
        if checksum == _checksum(words, data):
            _compare(data, recalled)
    except OSError:
        pass
    return recalled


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


def _compare(data: bytes, recalled: Recalled) -> None:
    tree, stamp, record = data.split(b" ", 2)
    environment = git_environment()
    staging = RunningDiff([*DIFF_STAGED, "HEAD", "--"], environment)
    no_index = {"GIT_INDEX_FILE": "no such index"}  # Git would load it for nothing.
    committing = RunningDiff([*DIFF_TREES, tree.decode(), "HEAD", "--"], environment | no_index)

    from markharness_hooks.store.fingerprint import code_stamp

    if stamp.decode() != code_stamp():
        staging.entries(), committing.entries()
        return
    stored_inputs, entries, output = marshal.loads(record)
    inputs = Inputs()
    vars(inputs).update(stored_inputs)
    inputs.read, inputs.not_staged = Paths(**stored_inputs["read"]), Paths(**stored_inputs["not_staged"])
    disk_agrees = _disk_agrees(inputs)
    inputs.read.compiled(), inputs.not_staged.compiled()  # `re` keeps them for later.

    recalled.staged = staged = staging.entries()
    committed = committing.entries()
    if not disk_agrees or staged is None or committed is None or len(committed) > _MOST_COMMITTED_PATHS:
        return
    if inputs.read.among(committed | staged) != entries or inputs.not_staged.among(staged):
        return
    if _has_objects(inputs.present_objects, environment):
        recalled.output = output


def _location(words: list[str]) -> str | None:
    """Beside the index, because asking Git for its directory would be one more call."""
    if not words or words[0] not in _HOOKS or person_is_watching():
        return None
    git_dir = os.path.dirname(os.environ.get("GIT_INDEX_FILE", ".git/index"))
    return os.path.join(git_dir, CACHE_FOLDER, f"last-{words[0]}")


def _checksum(words: list[str], data: bytes) -> bytes:
    """Fits only if the file is whole, and was written for this very call."""
    variables = [os.environ.get(name) for name in _VARIABLES]
    is_committing = bool(os.environ.get("GIT_INDEX_FILE"))
    call = ascii([words, os.getcwd(), variables, is_committing, sys.stdout.isatty()])
    return zlib.crc32(data, zlib.crc32(call.encode())).to_bytes(_CHECKSUM_BYTES)


def _disk_agrees(inputs: Inputs) -> bool:
    if any(map(os.path.lexists, inputs.absent_files)):
        return False
    return inputs.message_file is None or is_plain_message(inputs.message_file)


def _has_objects(oids: list[str], environment: dict[str, str]) -> bool:
    if not oids:
        return True
    from markharness_hooks.git.program import run_git

    request = "".join(f"{oid}\n" for oid in oids).encode()
    return run_git(["cat-file", "--batch-check=%(objectname)"], ".", environment, request).stdout == request
