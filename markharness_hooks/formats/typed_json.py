"""Checks JSON that anyone may have written against a `TypedDict`. Keep it off the hooks: msgspec loads slowly."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from markharness_hooks.formats.inputs import Unusable, parse_json, reading

_Type = TypeVar("_Type")

# msgspec names the place only in its message, which may also quote the value.
_PLACE = re.compile(r" - at `(?:key` in `)?\$\.?([\w.\[\]]*)`$")
_MISSING_FIELD = re.compile(r"Object missing required field `(\w+)`")


def read_json(path: Path, expected: type[_Type], kind: str, remedy: str) -> _Type:
    """Raises `CannotCheck`, with a message that calls the file a `kind`."""
    with reading(path, kind, remedy) as text:
        return checked(parse_json(text), expected)


def checked(value: object, expected: type[_Type]) -> _Type:
    """A copy of `value` with only the fields that the type has. Raises `Unusable` if it does not fit."""
    try:
        return msgspec.convert(value, expected)
    except msgspec.ValidationError as error:
        field = _field_in(str(error))
        raise Unusable(f"has a missing or malformed `{field}`" if field else "is another kind of JSON") from None
    except UnicodeEncodeError:
        raise Unusable("has half of a surrogate pair in a key or a keyword") from None


def _field_in(message: str) -> str:
    parts = (_PLACE.search(message), _MISSING_FIELD.match(message))
    return ".".join(part[1] for part in parts if part and part[1])
