"""Which nodes of a document a requirement's record names."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple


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
            return self._by_lower_case_uid.get(key.text, [])
        return self._by_mid.get(key.text) or self._by_uid.get(key.text, [])

    def keys(self) -> list[str]:
        return [key for key in (*self.mids, *self.uids) if key]

    @cached_property
    def _by_mid(self) -> dict[str, list[int]]:
        return _positions_by_name(self.mids)

    @cached_property
    def _by_uid(self) -> dict[str, list[int]]:
        return _positions_by_name(self.uids)

    @cached_property
    def _by_lower_case_uid(self) -> dict[str, list[int]]:
        # An id is ASCII. Unicode's case folding would make a seal depend on the interpreter's version.
        return _positions_by_name(uid.lower() if uid and uid.isascii() else None for uid in self.uids)


def _positions_by_name(names: Iterable[str | None]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name:
            positions.setdefault(name, []).append(position)
    return positions
