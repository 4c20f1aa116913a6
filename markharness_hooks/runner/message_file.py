"""The file that Git hands to a commit-msg hook."""

import io
import os
import re
from collections.abc import Mapping

from markharness_hooks import limits
from markharness_hooks.atomic_write import replacing
from markharness_hooks.formats.trailers import Trailer
from markharness_hooks.git.repository import Repository
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import quoted

# `commit -v` puts a diff below this line, after whichever comment prefix is set.
_SCISSORS = rb"(?m)^[^\n]{1,20} -{24} >8 -{24}\r?$"


class MessageFile:
    def __init__(self, repository: Repository, location: str | None) -> None:
        self._repository = repository
        self._location = location or _being_written(repository)
        self.path = repository.path_of(self._location) or os.path.basename(self._location)
        try:
            with open(self._location, "rb") as file:
                data = file.read(limits.MESSAGE_BYTES + 200)
        except OSError as error:
            raise CannotCheck(
                f"cannot read the message file {quoted(self._location)}: {error.strerror}",
                "pass the path that Git gives a commit-msg hook, or none to check a range",
            ) from error
        # Where no editor ran, which Git tells hooks this way, it has added no diff and keeps the whole message.
        is_kept_whole = os.environ.get("GIT_EDITOR") == ":" and b"\ndiff --git " not in data
        scissors = re.search(_SCISSORS, data) if b" >8 " in data and not is_kept_whole else None
        self._message = data[: scissors.start()] if scissors else data
        self.is_too_long = len(self._message) > limits.MESSAGE_BYTES
        self.text = "" if self.is_too_long else _decoded(self._message, repository)

    def replace_trailers(self, replacements: Mapping[Trailer, str]) -> None:
        """Works on bytes, so that the rest of the message keeps its encoding and its line ends."""
        is_ascii = all(text.isascii() for text in replacements.values())
        encoding = "ascii" if is_ascii else commit_encoding(self._repository)
        rows = io.BytesIO(self._message).readlines()
        for trailer, text in replacements.items():
            line_end = "\r\n" if rows[trailer.line - 1].endswith(b"\r\n") else "\n"
            for number in trailer.line_numbers:
                rows[number - 1] = b""
            # The seal finds the pair even if the encoding lacks a character of a name.
            rows[trailer.line - 1] = text.replace("\n", line_end).encode(encoding, "replace")
        help = "make the file writable, or set `seal: off` in `.markharness/hooks.yml`"
        with replacing(self._location, help) as new, open(self._location, "rb") as old:
            new.writelines(rows)
            old.seek(len(self._message))
            new.writelines(old)


def commit_encoding(repository: Repository) -> str:
    """The encoding in which Git expects a message."""
    name = repository.setting("i18n.commitEncoding") or "UTF-8"
    try:
        "".encode(name)
    except LookupError:
        return "UTF-8"
    return name


def _being_written(repository: Repository) -> str:
    """pre-commit passes no path when the user's configuration has a top-level `files:` pattern."""
    usual, merge = (os.path.join(repository.git_dir, name) for name in ("COMMIT_EDITMSG", "MERGE_MSG"))
    return max(filter(os.path.exists, (usual, merge)), key=os.path.getmtime, default=usual)


def _decoded(message: bytes, repository: Repository) -> str:
    if b"\0" in message:
        raise CannotCheck("the commit message holds NUL bytes, as UTF-16 does", "save it as UTF-8")
    try:
        return message.decode()
    except UnicodeDecodeError:
        return message.decode(commit_encoding(repository), "replace")
