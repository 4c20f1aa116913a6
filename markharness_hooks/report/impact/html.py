"""Change Impact as one HTML page."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby, pairwise

from markharness_hooks.model.payloads.impact import ImpactReport, ImpactRequirement, StepDifference
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.html_page import Share, code, render_page
from markharness_hooks.report.impact import notes
from markharness_hooks.report.word_diff import Marked, marked_words
from markharness_hooks.text import abbreviated

_STATE_TONES = {"unconfirmed": "bad", "followed_up": "warn", "confirmed": "good", "advisory": "none"}
_CHANGE_WORDS = {"modified": "changed", "added": "new", None: "unchanged"}
_CHANGE_TONES = {"changed": "plain", "new": "other", "unchanged": "none"}


def render_impact_html(report: ImpactReport, project: Snapshot) -> str:
    requirements = notes.touched_requirements(report)
    requirements += [
        each
        for each in report["requirements"]
        if each["cases"] and not (each["spec_changed"] or notes.main_pairs(each))
    ]
    first_shown_in: dict[Hashable, str] = {}

    def shown_before(key: Hashable, name: str) -> str | None:
        earlier = first_shown_in.get(key)
        first_shown_in.setdefault(key, name)
        return earlier

    context = {
        "report": report,
        "project": project.root,
        "tally": ", ".join(notes.tally([report])),
        "bars": _bars(report, requirements),
        "requirements": requirements,
        "changed_cases": {case["case_id"]: case for case in report["changed_cases"]},
        "tones": _STATE_TONES,
        "change_words": _CHANGE_WORDS,
        "marked_words": marked_words,
        "marked_steps": _marked_steps,
        "shown_before": shown_before,
        "phrases": notes,
        "commit": _commit,
        "pin_notes": list(notes.pin_notes(notes.pins_in([report]), code)),
        "repin_is_due": any(map(notes.is_pressing, report["stale_pins"])),
        "warning_notes": list(notes.warning_notes(report, code)),
        "trailer_notes": list(notes.trailer_notes(report, code, _commit)),
        "other_notes": list(notes.other_notes(report, code, _commit)),
        "trailers": notes.open_trailers(report),
    }
    return render_page("impact.html.j2", context)


def _bars(report: ImpactReport, requirements: Sequence[ImpactRequirement]) -> dict[str, list[Share]]:
    counts = notes.main_counts([report])
    pairs = [
        Share("unconfirmed", "unconfirmed", _STATE_TONES["unconfirmed"], counts["unconfirmed"]),
        Share("followed_up", "followed up", _STATE_TONES["followed_up"], counts["followed_up"]),
        Share("confirmed", "confirmed", _STATE_TONES["confirmed"], counts["confirmed"]),
    ]
    advisory = len(notes.advisory_pairs(report))
    if advisory:
        pairs.append(Share("advisory", "for information", _STATE_TONES["advisory"], advisory))
    changes = Counter(_CHANGE_WORDS[each["change"]] for each in requirements)
    return {
        "Pairs of requirement and test case": pairs,
        "Requirements": [Share(word, word, tone, changes[word]) for word, tone in _CHANGE_TONES.items()],
    }


def _marked_steps(steps: Sequence[StepDifference]) -> list[tuple[StepDifference, Marked]]:
    """Each step in pieces. Words are marked where steps gave way to as many others, one for one."""
    texts = [step["text"].rstrip("\n") for step in steps]
    pieces = [[(text, False)] for text in texts]
    runs = [list(run) for _, run in groupby(range(len(steps)), key=lambda number: steps[number]["change"])]
    for removed, added in pairwise(runs):
        if steps[removed[0]]["change"] == "removed" and len(removed) == len(added):
            for old, new in zip(removed, added, strict=True):
                pieces[old], pieces[new] = marked_words(texts[old], texts[new])
    return list(zip(steps, pieces, strict=True))


def _commit(commit: str) -> str:
    return code(abbreviated(commit))
