"""Marks the words in which two wordings differ."""

from markharness_hooks.analysis.diffs import differing_runs, words_of

# A text in pieces, each with whether it differs.
Marked = list[tuple[str, bool]]


def marked_words(before: str, after: str) -> tuple[Marked, Marked]:
    old_words, new_words = words_of(before), words_of(after)
    runs = list(differing_runs(_with_plain_spaces(old_words), _with_plain_spaces(new_words)))
    return _marked(old_words, [run.old for run in runs]), _marked(new_words, [run.new for run in runs])


def _with_plain_spaces(words: list[str]) -> list[str]:
    return [" " if word.isspace() else word for word in words]


def _marked(words: list[str], runs: list[slice]) -> Marked:
    pieces = []
    end = 0
    for run in runs:
        pieces.append(("".join(words[end : run.start]), False))
        pieces.append(("".join(words[run]), True))
        end = run.stop
    pieces.append(("".join(words[end:]), False))
    return [(text, differs) for text, differs in pieces if text]
