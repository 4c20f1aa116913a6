"""The nodes of one version of a document, made to be compared with another version's."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any

from markharness_hooks.formats.documents.node import Node


class Nodes:
    def __init__(self, contents: list[Node]) -> None:
        # In file order, and good for keys and text only: versions may share these objects, whose lines are then off.
        self.contents = contents
        self.mids: list[str | None] = list(map(attrgetter("mid"), contents))
        self.uids: list[str | None] = list(map(attrgetter("uid"), contents))

    def at(self, position: int) -> Node:
        """With its lines and its parent."""
        return self.contents[position]

    def line_and_parent(self, position: int) -> tuple[int, str | None]:
        """Quicker than `at`."""
        node = self.contents[position]
        return node.line, node.parent

    def unchanged_keys(self, other: "Nodes") -> set[str]:
        """Those that name one node in each version, with the very same text. Far cheaper than two sets of digests."""
        ours, theirs = self._by_identity, other._by_identity
        our_texts = _texts_by_key(ours[each] for each in ours.keys() - theirs.keys())
        their_texts = _texts_by_key(theirs[each] for each in theirs.keys() - ours.keys())
        edited = {key for key in our_texts | their_texts if our_texts.get(key) != their_texts.get(key)}
        return (self._single_keys & other._single_keys) - edited

    @cached_property
    def _by_identity(self) -> dict[int, Node]:
        return dict(zip(map(id, self.contents), self.contents, strict=True))

    @cached_property
    def _single_keys(self) -> set[str]:
        keys = list(filter(None, self.mids + self.uids))
        distinct = set(keys)
        if len(distinct) == len(keys):
            return distinct
        return {key for key, count in Counter(keys).items() if count == 1}


def _texts_by_key(nodes: Iterable[Node]) -> dict[str | None, tuple[Any, ...]]:
    return {key: (node.tag, node.fields, node.relations) for node in nodes for key in (node.mid, node.uid)}
