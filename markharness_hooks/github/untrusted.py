"""Reads JSON that anyone may have written, keeping only the fields that are asked for, in the shapes asked for.

A shape is a type, a pattern for a string, a `frozenset` of values, `[item]`, `{key: shape}` or `Nullable(shape)`.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

from markharness_hooks.formats.inputs import Unusable, parse_json, reading

COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class Nullable(NamedTuple):
    """May also be null or absent."""

    shape: Any


def read_json(path: Path, shape: Any, kind: str, remedy: str) -> Any:
    with reading(path, kind, remedy) as text:
        return conformed(parse_json(text), shape)


def conformed(value: Any, shape: Any, where: str = "") -> Any:
    if isinstance(shape, Nullable):
        return None if value is None else conformed(value, shape.shape, where)
    if isinstance(shape, dict) and isinstance(value, dict):
        return {key: conformed(value.get(key), inner, f"{where}.{key}") for key, inner in shape.items()}
    if isinstance(shape, list) and isinstance(value, list):
        return [conformed(item, shape[0], f"{where}[{index}]") for index, item in enumerate(value)]
    if _fits(value, shape):
        return value
    raise Unusable(f"has a missing or malformed `{where.removeprefix('.')}`" if where else "is another kind of JSON")


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, re.Pattern):
        return isinstance(value, str) and shape.fullmatch(value) is not None
    if isinstance(shape, frozenset):
        return type(value) in (str, int) and value in shape
    return type(value) is shape and (shape is not int or 0 <= value < 2**63)
