"""Set operations on whole columns. Most edits change no id, UID or link, so each keeps its last result."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from markharness_hooks.store.cache import Cache, encoded
from markharness_hooks.store.section import Section

Column = tuple[Section[Any], str]


def repeated(values: list[str]) -> set[str]:
    if len(set(values)) == len(values):
        return set()
    return {value for value, count in Counter(values).items() if count > 1}


def repeated_in(cache: Cache, *columns: Column) -> set[str]:
    """The values that occur more than once in the columns together."""
    return _remembered(cache, "repeated", columns, lambda: repeated(_values(columns)))


def missing_from(cache: Cache, references: Column, *targets: Column) -> set[str]:
    """The values of `references` that none of `targets` holds."""
    section, _ = references
    if not section.names():
        return set()

    def find() -> set[str]:
        return set(_values([references])).difference(_values(targets))

    return _remembered(cache, "missing", [references, *targets], find)


def _values(columns: Sequence[Column]) -> list[str]:
    values = []
    for section, column in columns:
        values += section.values(column)
    return values


def _remembered(cache: Cache, operation: str, columns: Sequence[Column], find: Callable[[], set[str]]) -> set[str]:
    key = f"{operation} {[(section.layout.cache_name, column) for section, column in columns]}"
    versions = [section.column_version(column) for section, column in columns]
    stored_versions, stored = cache.get(key) or (None, [])
    if stored_versions == versions:
        return set(stored)
    found = find()
    cache.put(key, encoded((versions, list(found))))
    return found
