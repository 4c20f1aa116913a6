"""What review comments are about: a changed requirement, or a changed case of requirements that did not change."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.alignment import State
from markharness_hooks.report.impact.notes import Report
from markharness_hooks.report.impact.view import View, requirements_of

MOST_REVIEW_COMMENTS = 20


class Subject(NamedTuple):
    """Each pair is a requirement and a case. `key` outlives a rename."""

    key: str
    open: list[tuple[View, View]]
    confirmed: list[tuple[View, View]]


def subjects_of(impacts: Sequence[Report]) -> list[Subject]:
    """Those with an unconfirmed pair come first."""
    subjects: dict[str, Subject] = {}
    for requirement in (each for report in impacts for each in requirements_of(report)):
        for case in (*requirement["open"], *requirement["confirmed"]):
            kind, changed = ("requirement", requirement) if requirement["change"] else ("case", case)
            name = ascii((requirement["project"], kind, changed[f"{kind}_uid"] or changed[f"{kind}_id"]))
            key = hashlib.sha256(name.encode()).hexdigest()[:16]
            subject = subjects.setdefault(key, Subject(key, [], []))
            (subject.confirmed if case["status"] == State.CONFIRMED else subject.open).append((requirement, case))
    return sorted(subjects.values(), key=lambda each: all(case["status"] != State.UNCONFIRMED for _, case in each.open))
