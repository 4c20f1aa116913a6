"""Decides what Change Impact in Markdown says, and in which order. The templates only lay it out."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from markharness_hooks.analysis.alignment import State
from markharness_hooks.report.impact.graph import mermaid_graph
from markharness_hooks.report.impact.notes import Report, is_pressing, other_notes, pin_notes, tally, trailer_notes
from markharness_hooks.report.markdown import Links, code
from markharness_hooks.text import counted

View = dict[str, Any]

_URGENCY = {state.value: rank for rank, state in enumerate(State)}


def impact_view(reports: Sequence[Report], links: Links) -> View:
    """`reports` has one report for each project."""
    requirements = [each for report in reports for each in requirements_of(report)]
    requirements.sort(key=lambda each: min((_URGENCY[case["status"]] for case in each["open"]), default=len(_URGENCY)))
    to_do = [each for each in requirements if each["open"] or (each["change"] and not each["cases"])]
    whole = combined(reports)
    return {
        "reports": list(reports),
        "concerns": _concerns(to_do, len(pressing_pins(whole))),
        "all_clear": _all_clear(reports, whole),
        "counts": [each for each in tally(whole) if not each.startswith("0 ")],
        "to_do": to_do,
        "trailers": [case["trailer"] for each in to_do for case in each["open"] if case["trailer"]],
        "pins": [note for report in reports for note in pin_notes(_with_pins(report, pressing=True), code)],
        "trailer_notes": list(dict.fromkeys(n for each in reports for n in trailer_notes(each, code, links.commit))),
        "graph": mermaid_graph(requirements) if to_do else None,
        "confirmed": [each for each in requirements if each["confirmed"]],
        "new": [each for each in requirements if each["new"]],
        "unlinked": [case for report in reports for case in _unlinked(report)],
        "tests": [case for report in reports for case in report["affected_cases"]],
        "notes": [
            note
            for report in reports
            for note in (*other_notes(report, code, links.commit), *pin_notes(_with_pins(report, pressing=False), code))
        ],
    }


def combined(reports: Sequence[Report]) -> View:
    """The counts and the pins of all projects."""
    return {
        "counts": {state.value: sum(report["counts"][state] for report in reports) for state in State},
        "stale_pins": [pin for report in reports for pin in report["stale_pins"]],
        "missing_sources": [pin for report in reports for pin in report["missing_sources"]],
    }


def pressing_pins(report: Report) -> list[Report]:
    """Stale pins and missing sources above note level."""
    return [pin for pins in _with_pins(report, pressing=True).values() for pin in pins]


def requirements_of(report: Report) -> list[View]:
    """Each requirement with its cases sorted into `open`, `confirmed` and `new` (both sides are)."""
    changes = {case["case_id"]: case for case in report["changed_cases"]}
    views = []
    for requirement in report["requirements"]:
        groups: dict[str, list[View]] = {"open": [], "confirmed": [], "new": []}
        for case in sorted(requirement["cases"], key=lambda case: _URGENCY[case["status"]]):
            changed = changes.get(case["case_id"], {"change": None, "differences": []})
            both_new = case["status"] == State.FOLLOWED_UP and requirement["change"] == changed["change"] == "added"
            group = "confirmed" if case["status"] == State.CONFIRMED else "new" if both_new else "open"
            groups[group].append({**case, "change": changed["change"], "differences": changed["differences"]})
        views.append({**requirement, **groups, "project": report["project"]})
    return views


def _concerns(to_do: Sequence[View], pins: int) -> list[str]:
    """What the verdict line names."""
    forgotten: dict[str, set[tuple[str, str]]] = {"test case": set(), "requirement": set()}
    lesser: Counter[str] = Counter()
    for requirement in to_do:
        lesser["untested"] += not requirement["cases"]
        for case in requirement["open"]:
            if case["status"] == State.UNCONFIRMED and not case["change"]:
                forgotten["test case"].add((requirement["project"], case["case_id"]))
            elif case["change"] == "modified" and not requirement["change"]:
                forgotten["requirement"].add((requirement["project"], requirement["requirement_id"]))
            else:
                lesser["open"] += 1
    concerns = []
    if names := [counted(len(found), noun) for noun, found in forgotten.items() if found]:
        concerns.append(f"{' and '.join(names)} may have been forgotten")
    elif lesser["open"]:
        concerns.append(f"{counted(lesser['open'], 'pair')} to confirm")
    if lesser["untested"]:
        concerns.append(f"{counted(lesser['untested'], 'requirement')} without a test case")
    return concerns + ([f"{counted(pins, 'pin')} to update"] if pins else [])


def _all_clear(reports: Sequence[Report], whole: View) -> str:
    """The verdict if there is no concern."""
    if not any(report["commit_count"] for report in reports):
        return "the range is empty, so nothing was compared"
    counts = whole["counts"]
    return "every pair is confirmed" if 0 < counts[State.CONFIRMED] == sum(counts.values()) else "nothing to do"


def _with_pins(report: Report, *, pressing: bool) -> Report:
    return {
        key: [pin for pin in report[key] if is_pressing(pin) == pressing] for key in ("stale_pins", "missing_sources")
    }


def _unlinked(report: Report) -> list[Report]:
    ids = {case["case_id"] for case in report["cases_without_requirement"]}
    return [case for case in report["changed_cases"] if case["case_id"] in ids]
