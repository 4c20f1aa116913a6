"""Decides what Change Impact in Markdown says, and in which order. The templates only lay it out."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from markharness_hooks.model.payloads.common import CaseName
from markharness_hooks.model.payloads.impact import (
    ChangedCase,
    ChangeKind,
    ImpactPair,
    ImpactReport,
    ImpactRequirement,
    StepDifference,
)
from markharness_hooks.report.impact.graph import mermaid_graph
from markharness_hooks.report.impact.notes import (
    is_pressing,
    main_counts,
    other_notes,
    pin_notes,
    pins_in,
    tally,
    trailer_notes,
    warning_notes,
)
from markharness_hooks.report.markdown import Links, code
from markharness_hooks.text import counted

# `new` is for pairs with both sides new, and `advisory` for open pairs that are only notes.
Group = Literal["open", "confirmed", "new", "advisory"]

_URGENCY = {"unconfirmed": 0, "followed_up": 1, "confirmed": 2}
_MOST_PAIRS_UNFOLDED = 6


class CaseView(ImpactPair):
    project: str
    group: Group
    change: ChangeKind | None
    differences: list[StepDifference]


class RequirementView(ImpactRequirement):
    project: str
    open: list[CaseView]
    confirmed: list[CaseView]
    new: list[CaseView]
    advisory: list[CaseView]


class UnlinkedCase(ChangedCase):
    project: str


class ImpactView(TypedDict):
    """The values of `impact.md.j2`. Projects' templates read them, so none is ever taken away."""

    reports: list[ImpactReport]
    concerns: list[str]
    all_clear: str
    counts: list[str]
    to_do: list[RequirementView]
    is_crowded: bool  # With many open pairs, all but the first few are folded.
    trailers: list[str]
    pins: list[str]
    trailer_notes: list[str]
    warning_notes: list[str]
    warning_concerns: list[str]
    graph: str | None
    confirmed: list[RequirementView]
    new: list[RequirementView]
    advisory: list[RequirementView]
    unlinked: list[UnlinkedCase]
    tests: list[CaseName]
    notes: list[str]


def impact_view(reports: Sequence[ImpactReport], links: Links) -> ImpactView:
    """`reports` has one report for each project."""
    requirements = [each for report in reports for each in requirements_of(report)]
    requirements.sort(key=lambda each: _first_rank(each["open"]))
    to_do = [each for each in requirements if each["open"] or _is_untested(each)]
    open_pairs = [case for each in to_do for case in each["open"]]
    pressing_pins = [pin for pin in pins_in(reports) if is_pressing(pin)]
    notes: list[str] = []
    notes_on_trailers: list[str] = []
    for report in reports:
        notes += other_notes(report, code, links.commit)
        notes += pin_notes((pin for pin in pins_in([report]) if not is_pressing(pin)), code)
        notes_on_trailers += trailer_notes(report, code, links.commit)
    warnings = [note for report in reports for note in warning_notes(report, code)]
    advisory = [each for each in requirements if each["advisory"]]
    return {
        "reports": list(reports),
        "concerns": _concerns(to_do, len(pressing_pins)),
        "all_clear": _all_clear(reports),
        "counts": [each for each in tally(reports) if not each.startswith("0 ")],
        "to_do": to_do,
        "is_crowded": len(open_pairs) > _MOST_PAIRS_UNFOLDED,
        "trailers": [case["trailer"] for case in open_pairs if case["trailer"]],
        "pins": list(pin_notes(pressing_pins, code)),
        "trailer_notes": list(dict.fromkeys(notes_on_trailers)),
        "warning_notes": warnings,
        "warning_concerns": _warning_concerns(reports, len(warnings)),
        "graph": mermaid_graph(requirements) if to_do else None,
        "confirmed": [each for each in requirements if each["confirmed"]],
        "new": [each for each in requirements if each["new"]],
        "advisory": sorted(advisory, key=lambda each: _first_rank(each["advisory"])),
        "unlinked": [case for report in reports for case in _unlinked(report)],
        "tests": [case for report in reports for case in report["affected_cases"]],
        "notes": notes,
    }


def requirements_of(report: ImpactReport) -> list[RequirementView]:
    """Each requirement, with its cases sorted into their groups."""
    project = report["project"]
    changes = {case["case_id"]: case for case in report["changed_cases"]}
    views = []
    for requirement in report["requirements"]:
        view: RequirementView = {
            **requirement,
            "project": project,
            "open": [],
            "confirmed": [],
            "new": [],
            "advisory": [],
        }
        for case in sorted(requirement["cases"], key=_rank):
            changed = changes.get(case["case_id"])
            change = changed["change"] if changed else None
            group = _group(requirement, case, change)
            differences = changed["differences"] if changed else []
            view[group].append(
                {**case, "project": project, "group": group, "change": change, "differences": differences}
            )
        views.append(view)
    return views


def _is_untested(requirement: ImpactRequirement) -> bool:
    return bool(requirement["change"]) and not requirement["cases"] and "tests_followed_text" not in requirement


def _group(requirement: ImpactRequirement, case: ImpactPair, case_change: ChangeKind | None) -> Group:
    if case["status"] == "confirmed":
        return "confirmed"
    if case["status"] == "followed_up" and requirement["change"] == case_change == "added":
        return "new"
    return "advisory" if case.get("advisory") else "open"


def _rank(case: ImpactPair) -> tuple[bool, int]:
    return "leftovers" not in case, _URGENCY[case["status"]]


def _first_rank(cases: Sequence[ImpactPair]) -> tuple[bool, int]:
    return _rank(cases[0]) if cases else (True, len(_URGENCY))


def _concerns(to_do: Sequence[RequirementView], pin_count: int) -> list[str]:
    """What the headline names."""
    forgotten: dict[str, set[tuple[str, str]]] = {"test case": set(), "requirement": set()}
    other_open_pairs = 0
    for requirement in to_do:
        for case in requirement["open"]:
            if case["status"] == "unconfirmed" and not case["change"]:
                forgotten["test case"].add((requirement["project"], case["case_id"]))
            elif case["change"] == "modified" and not requirement["change"]:
                forgotten["requirement"].add((requirement["project"], requirement["requirement_id"]))
            else:
                other_open_pairs += 1
    concerns = []
    sides = [counted(len(names), noun) for noun, names in forgotten.items() if names]
    if sides:
        concerns.append(f"{' and '.join(sides)} may have been forgotten")
    elif other_open_pairs:
        concerns.append(f"{counted(other_open_pairs, 'pair')} to confirm")
    untested = sum(not requirement["cases"] for requirement in to_do)
    if untested:
        concerns.append(f"{counted(untested, 'requirement')} without a test case")
    if pin_count:
        concerns.append(f"{counted(pin_count, 'pin')} to update")
    return concerns


def _warning_concerns(reports: Sequence[ImpactReport], warning_count: int) -> list[str]:
    base_changes = sum(len(report.get("base_changes", ())) for report in reports)
    concerns = ["the base branch has since changed a pair"] if base_changes else []
    if warning_count > base_changes:
        concerns.append(counted(warning_count - base_changes, "warning"))
    return concerns


def _all_clear(reports: Sequence[ImpactReport]) -> str:
    """The headline if there is no concern."""
    if not any(report["commit_count"] for report in reports):
        return "the range is empty, so nothing was compared"
    pair_count = sum(len(each["cases"]) for report in reports for each in report["requirements"])
    return "every pair is confirmed" if 0 < main_counts(reports)["confirmed"] == pair_count else "nothing to do"


def _unlinked(report: ImpactReport) -> list[UnlinkedCase]:
    ids = {case["case_id"] for case in report["cases_without_requirement"]}
    return [{**case, "project": report["project"]} for case in report["changed_cases"] if case["case_id"] in ids]
