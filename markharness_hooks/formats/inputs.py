"""Reading a file that another tool wrote, so that every problem names the file, the cause and the remedy."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from markharness_hooks.model.errors import CannotCheck

JsonObject = dict[str, Any]

_XML_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding=["']([\w.-]{1,40})["']""")
TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_EXCERPT_LENGTH = 200


class Unusable(Exception):
    """`cause` completes a sentence that starts with the file's name."""

    def __init__(self, cause: str, remedy: str | None = None) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy


@contextmanager
def reading(path: Path, kind: str, usual_remedy: str) -> Iterator[str]:
    """Gives the file's text, and turns `Unusable` into `CannotCheck`."""
    try:
        yield _read_text(path)
    except Unusable as problem:
        raise CannotCheck(f"{kind} `{path}` {problem.cause}", problem.remedy or usual_remedy) from None
    except RecursionError:
        raise CannotCheck(f"{kind} `{path}` is nested too deeply", usual_remedy) from None


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise Unusable("does not exist") from None
    except OSError as error:
        raise Unusable("is a folder" if path.is_dir() else f"cannot be read: {error.strerror}") from None
    # A PowerShell redirect writes UTF-16 that still declares UTF-8: this pattern does not match it.
    declared = _XML_ENCODING.match(data)
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    try:
        text = _without_surrogates(data.decode(encoding))
    except (UnicodeError, LookupError):
        raise Unusable(f"is cut off or is not {encoding.upper().removesuffix('-SIG')} text") from None
    if not text.strip():
        raise Unusable("is empty")
    return text


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Unusable(f"is cut off or is not valid JSON ({place}: {error.msg.removesuffix(' at')})") from None
    except ValueError:
        raise Unusable("holds a number that is too long") from None


def list_at(parent: JsonObject, key: str, item_type: type = dict) -> list[Any]:
    """The list under `key`, which is empty if the key is absent."""
    items = parent.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, item_type) for item in items):
        raise Unusable(f"has a malformed `{key}` list")
    return items


def text_at(parent: JsonObject, key: str) -> str:
    value = parent.get(key)
    if not isinstance(value, str):
        raise Unusable(f"has an entry whose `{key}` is missing or is not text")
    return _without_surrogates(value)


def optional_text_at(parent: JsonObject, key: str) -> str | None:
    return None if parent.get(key) is None else text_at(parent, key)


def excerpt(text: str) -> str:
    """The start of a foreign text, as one line that is safe to print."""
    line = TERMINAL_CODE.sub("", text).strip().partition("\n")[0]
    shown = "".join(character if character.isprintable() else " " for character in line[:_EXCERPT_LENGTH])
    return shown.strip() + ("..." if len(line) > _EXCERPT_LENGTH else "")


def error_outside_tests(message: str | None) -> Unusable:
    return Unusable(
        f"records an error outside any test, so tests may be missing: {excerpt(message or 'no message')}",
        "fix that error and run the tests again",
    )


def _without_surrogates(text: str) -> str:
    """JSON escapes and some encodings can hold half of a surrogate pair, which could not be printed."""
    return text.encode("utf-8", "replace").decode("utf-8")
