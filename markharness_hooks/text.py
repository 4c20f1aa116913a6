"""Helpers for putting text from users into messages."""

import re
from collections.abc import Callable, Iterable, Sequence

# C0 and C1 controls, line separators, direction overrides and the surrogates of undecodable file names.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_MOST_SPELLINGS_COMPARED = 200
_LONGEST_QUOTED = 120


def printable(text: str) -> str:
    """One line that a terminal shows as it is, with anything else spelt as an escape."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def quoted(text: str) -> str:
    """A long path, or the name of a test in one, keeps its end: that is what tells it from others."""
    if len(text) > _LONGEST_QUOTED and "/" in text[:_LONGEST_QUOTED]:
        end = text[3 - _LONGEST_QUOTED :]
        if "/" in end:
            end = end[end.index("/") :]
        text = f"...{end}"
    return f"`{printable(shortened(text, _LONGEST_QUOTED))}`"


def shell_quoted(value: str) -> str:
    """A value for a command that we print for pasting. It is never shortened, so keep the command out of `quoted`."""
    import shlex

    return shlex.quote(printable(value))


def listed(names: Iterable[str], most: int = 5, spell: Callable[[str], str] = quoted) -> str:
    """`a`, `b` and 3 more."""
    everything = list(names)
    shown = ", ".join(map(spell, everything[:most]))
    return shown if len(everything) <= most else f"{shown} and {len(everything) - most} more"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def collapsed(text: str) -> str:
    return " ".join(text.split())


def abbreviated(object_id: str) -> str:
    """A fixed width, because Git's own abbreviation depends on the clone."""
    return object_id[:8]


def nearest(word: str, options: Iterable[str]) -> str | None:
    """The option that `word` is most likely a typo for."""
    import difflib

    word = word[:200].lower()
    spellings = {option.lower(): option for option in options}
    candidates = sorted(spellings)
    if len(candidates) > _MOST_SPELLINGS_COMPARED:
        # One typo leaves one half of the word whole, which is far cheaper to test than likeness.
        start, end = word[: len(word) // 2], word[len(word) // 2 + 1 :]
        candidates = [each for each in candidates if each.startswith(start) or each.endswith(end)]
        candidates.sort(key=lambda each: _length_outside_shared_ends(word, each))
    close = difflib.get_close_matches(word, candidates[:_MOST_SPELLINGS_COMPARED], n=1, cutoff=0.7)
    return spellings[close[0]] if close else None


def did_you_mean(word: str, options: Iterable[str], otherwise: str) -> str:
    match = nearest(word, options)
    return f"did you mean {quoted(match)}?" if match else otherwise


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items two sequences begin with alike."""
    length, most = 0, min(len(one), len(other))
    while length < most and one[length] == other[length]:
        length += 1
    return length


def _length_outside_shared_ends(one: str, other: str) -> int:
    return max(len(one), len(other)) - shared_start(one, other) - shared_start(one[::-1], other[::-1])
