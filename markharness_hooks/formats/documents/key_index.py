"""Which nodes of a document a requirement's record names."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

# An old version of a large document is asked for one or two keys.
_SEARCHES_BEFORE_A_TABLE = 8


class SourceKey(NamedTuple):
    text: str
    is_record_id: bool = False  # A record without `source_key` is sought by its id, among UIDs in any letter case.


class KeyIndex:
    def __init__(self, mids: Sequence[str | None], uids: Sequence[str | None]) -> None:
        """Each has one entry for each node."""
        self.mids = mids
        self.uids = uids

    def positions(self, key: SourceKey) -> list[int]:
        """A MID wins over a UID."""
        if key.is_record_id:
            return self._by_lower_case_uid.positions(key.text)
        return self._by_mid.positions(key.text) or self._by_uid.positions(key.text)

    def keys(self) -> list[str]:
        return [key for key in (*self.mids, *self.uids) if key]

    @cached_property
    def _by_mid(self) -> "_Column":
        return _Column(self.mids)

    @cached_property
    def _by_uid(self) -> "_Column":
        return _Column(self.uids)

    @cached_property
    def _by_lower_case_uid(self) -> "_Column":
        # An id is ASCII. Unicode's case folding would make a seal depend on the interpreter's version.
        return _Column([uid.lower() if uid and uid.isascii() else None for uid in self.uids])


class _Column:
    def __init__(self, names: Sequence[str | None]) -> None:
        self._names = names
        self._searches = 0

    def positions(self, name: str) -> list[int]:
        self._searches += 1
        if self._searches <= _SEARCHES_BEFORE_A_TABLE:
            count = self._names.count(name)
            if count <= 1:
                return [self._names.index(name)] if count else []
        return self._table.get(name, [])

    @cached_property
    def _table(self) -> dict[str | None, list[int]]:
        table: dict[str | None, list[int]] = {}
        for position, name in enumerate(self._names):
            table.setdefault(name, []).append(position)
        return table
