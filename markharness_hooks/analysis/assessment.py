"""All that is known of one project over one range: what `alignment` and Change Impact are made from."""

from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.alignment import Alignment
from markharness_hooks.analysis.base_changes import BaseChange
from markharness_hooks.analysis.confirmations import Ledger
from markharness_hooks.analysis.structure import Structure
from markharness_hooks.model.history import Range


class UnreadableFile(NamedTuple):
    commit: str
    path: str
    reason: str


class Assessment(NamedTuple):
    range: Range
    alignment: Alignment
    structure: Structure
    ledger: Ledger
    unreadable: Sequence[UnreadableFile]
    config_changed: bool
    removed_projects: Sequence[str]  # The roots that only a merge base has.
    base_changes: Sequence[BaseChange]
