"""Decides which entries of a collection live on in its new value, so that their comments do too."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

_WORD = re.compile(r"\w+")
_MOST_OFFSETS_TRIED = 50


@dataclass
class Matching:
    """A slot is a key or an index of the new value; old entries go by their index.

    `kept` gives an old entry's slot, `added` the slots to put in before an old entry (or after the last,
    at the index beyond it), and `moved` the old entry that an added slot is a copy of.
    """

    kept: dict[int, Any] = field(default_factory=dict)
    added: defaultdict[int, list[Any]] = field(default_factory=lambda: defaultdict(list))
    moved: dict[Any, int] = field(default_factory=dict)

    def add_the_rest(self, slots: Iterable[Any]) -> "Matching":
        """Puts each slot that is new right after the one that comes before it."""
        indexes = {slot: index for index, slot in self.kept.items()}
        position = 0
        for slot in slots:
            if slot in indexes:
                position = indexes[slot] + 1
            else:
                self.added[position].append(slot)
        return self


def match_fields(old: Sequence[str], new: Sequence[str]) -> Matching:
    if len(old) == len(new) == 1:
        # A step that turns from `action` into `use` is still that step.
        return Matching({0: new[0]})
    wanted = set(new)
    return Matching({index: key for index, key in enumerate(old) if key in wanted}).add_the_rest(new)


def match_items(old_items: Sequence[object], new_items: Sequence[object]) -> Matching:
    old, new = (
        [json.dumps(item, sort_keys=True, ensure_ascii=False) for item in items]
        for items in (old_items, new_items)
    )
    matching = Matching()
    changed = []
    for is_equal, indexes, slots in _runs(old, new):
        if is_equal:
            matching.kept.update(zip(indexes, slots, strict=True))
        else:
            changed.append((indexes, slots))
    displaced = {old[index]: index for indexes, _ in changed for index in indexes}
    for _, slots in changed:
        matching.moved.update({slot: displaced.pop(new[slot]) for slot in slots if new[slot] in displaced})
    sources = set(matching.moved.values())
    for indexes, slots in changed:
        before = {index: old[index] for index in indexes if index not in sources}
        after = {slot: new[slot] for slot in slots if slot not in matching.moved}
        matching.kept.update(_most_alike(before, after))
    return matching.add_the_rest(range(len(new)))


def _runs(old: list[str], new: list[str]) -> list[tuple[bool, range, range]]:
    # The equal ends come off first: among repeated items, difflib alone may take one change for two.
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = SequenceMatcher(None, old[head:old_end], new[head:new_end]).get_opcodes()
    return [
        (True, range(head), range(head)),
        *(
            (tag == "equal", range(head + a, head + b), range(head + c, head + d))
            for tag, a, b, c, d in middle
        ),
        (True, range(old_end, len(old)), range(new_end, len(new))),
    ]


def _most_alike(old: dict[int, str], new: dict[int, str]) -> list[tuple[int, int]]:
    """Slides the shorter run along the longer one, to where they share the most words."""
    if len(old) > len(new):
        return [(index, slot) for slot, index in _most_alike(new, old)]
    old_words, new_words = ({at: set(_WORD.findall(run[at])) for at in run} for run in (old, new))
    offsets = range(min(len(new) - len(old) + 1, _MOST_OFFSETS_TRIED))
    return max(
        (list(zip(old, list(new)[offset:], strict=False)) for offset in offsets),
        key=lambda pairs: sum(len(old_words[index] & new_words[slot]) for index, slot in pairs),
    )
