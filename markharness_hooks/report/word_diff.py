"""Marks the words in which two wordings differ."""

import re

from markharness_hooks.analysis.wording import differing_runs

# Latin words whole; any other character alone, because Japanese and Chinese put no spaces between words.
_TOKEN = re.compile(r"[0-9A-Za-z\u00c0-\u052f]+|\s+|.")

Marked = list[tuple[str, bool]]


def marked_words(before: str, after: str) -> tuple[Marked, Marked]:
    """Each text in pieces, each piece with whether it differs."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    runs = list(differing_runs(*([" " if token.isspace() else token for token in tokens] for tokens in (old, new))))
    return _marked(old, [run[0] for run in runs]), _marked(new, [run[1] for run in runs])


def _marked(tokens: list[str], runs: list[slice]) -> Marked:
    pieces, end = [], 0
    for run in runs:
        pieces += [("".join(tokens[end : run.start]), False), ("".join(tokens[run]), True)]
        end = run.stop
    return [piece for piece in (*pieces, ("".join(tokens[end:]), False)) if piece[0]]
