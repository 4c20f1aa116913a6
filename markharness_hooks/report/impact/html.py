"""Change Impact as one HTML page."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.html_page import Share, code, render_page
from markharness_hooks.report.impact.notes import (
    Report,
    is_pressing,
    open_trailers,
    other_notes,
    pin_notes,
    tally,
    touched_requirements,
    trailer_notes,
)
from markharness_hooks.report.word_diff import Marked, marked_words
from markharness_hooks.text import abbreviated

_STATE_TONES = {"unconfirmed": "bad", "followed_up": "warn", "confirmed": "good"}
_CHANGES = {"modified": ("changed", "plain"), "added": ("new", "other"), None: ("unchanged", "none")}


def render_impact_html(report: Report, project: Snapshot) -> str:
    requirements = touched_requirements(report)
    changes = Counter(each["change"] for each in requirements)
    bars = {
        "Pairs of requirement and test case": [
            Share(state, state.replace("_", " "), tone, report["counts"][state]) for state, tone in _STATE_TONES.items()
        ],
        "Requirements": [Share(word, word, tone, changes[change]) for change, (word, tone) in _CHANGES.items()],
    }
    context = {
        "report": report,
        "project": project.root,
        "tally": ", ".join(tally(report)),
        "bars": bars,
        "requirements": requirements,
        "changed_cases": {case["case_id"]: case for case in report["changed_cases"]},
        "tones": _STATE_TONES,
        "change_words": {change: word for change, (word, _) in _CHANGES.items()},
        "marked_words": marked_words,
        "marked_steps": _marked_steps,
        "pin_notes": list(pin_notes(report, code)),
        "repin_is_due": any(map(is_pressing, report["stale_pins"])),
        "trailer_notes": list(trailer_notes(report, code, _commit)),
        "other_notes": list(other_notes(report, code, _commit)),
        "trailers": open_trailers(report),
    }
    return render_page("impact.html.j2", context)


def _marked_steps(lines: Sequence[Report]) -> list[tuple[Report, Marked]]:
    """Each line in pieces. Words are marked where lines gave way to as many others, one for one."""
    texts = [line["text"].rstrip("\n") for line in lines]
    pieces = [[(text, False)] for text in texts]
    runs = [list(run) for _, run in groupby(range(len(lines)), key=lambda number: lines[number]["change"])]
    for gone, come in pairwise(runs):
        if lines[gone[0]]["change"] == "removed" and len(gone) == len(come):
            for old, new in zip(gone, come, strict=True):
                pieces[old], pieces[new] = marked_words(texts[old], texts[new])
    return list(zip(lines, pieces, strict=True))


def _commit(commit: str) -> str:
    return code(abbreviated(commit))
