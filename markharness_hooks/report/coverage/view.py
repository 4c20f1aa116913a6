"""Release Coverage arranged for reading: the groups, counts and phrases that every format shares."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markharness_hooks.report.impact.notes import Code, Report
from markharness_hooks.text import counted

CAVEAT = "A binding says how a case is to be tested, and a scope which cases were chosen. Neither is a test result."


class Group(NamedTuple):
    """A requirement, or with no id the cases that have none."""

    id: str | None
    label: str | None
    cases: Sequence[Report]
    gaps: Sequence[Report]


class CoverageView:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.release: Report | None = report.get("release")
        self.groups = list(_groups(report))
        self.requirements = [group for group in self.groups if group.id]
        self.cases = {case["case_id"]: case for group in self.groups for case in group.cases}
        self.bindings = Counter(case.get("binding_mode", "unbound") for case in self.cases.values())
        self.in_scope = sum(case.get("selected", False) for case in self.cases.values())
        of_requirements = {case["case_id"]: case for group in self.requirements for case in group.cases}
        self.overlooked = sorted(name for name, case in of_requirements.items() if case.get("selected") is False)

    def tally(self) -> list[str]:
        gaps, modes = self.report["gaps"], self.bindings
        counts = (len(self.requirements), "requirement"), (len(self.cases), "test case"), (len(gaps), "gap")
        return [
            ", ".join(counted(*each) for each in counts),
            f"Bindings: {modes['automated']} automated, {modes['manual']} manual, {modes['unbound']} with none",
        ]

    def release_notes(self, code: Code) -> Iterator[str]:
        if unrecorded := self.report.get("unrecorded_release"):
            yield f"Release {code(unrecorded)} is unrecorded at this commit, so the plain listing follows."
        if self.release:
            selected, absent = (len(self.release[f"{key}_case_uids"]) for key in ("selected", "absent"))
            unlisted = f" ({selected - self.in_scope} not listed here)" if selected > self.in_scope else ""
            yield (
                f"Release {code(self.release['release_id'])}: {selected} in scope{unlisted}, "
                f"{len(self.overlooked)} possibly overlooked, {absent} absent"
            )

    def narrowing_notes(self, code: Code) -> Iterator[str]:
        narrowed = self.report["narrowed_to"]
        names = {
            "requirements": narrowed["requirement_ids"],
            "features": narrowed["feature_ids"],
            "axis": narrowed["axis"] and [narrowed["axis"]],
        }
        if parts := [f"{what} {', '.join(map(code, ids))}" for what, ids in names.items() if ids]:
            yield f"Narrowed to {'; '.join(parts)}"


def gap_note(gap: Report, code: Code) -> str:
    if gap["kind"] == "feature_has_no_case":
        return f"the feature {code(gap['feature_id'])} has no test case for it"
    return "no feature contributes to it"


def binding_note(case: Report, code: Code) -> str:
    """`case` holds the fields that `binding_fields` gives."""
    if not case.get("binding_reference"):
        return str(case.get("binding_mode", "no binding"))
    missing = " (no such path)" if case["reference_status"] == "missing" else ""
    return f"{case['binding_mode']}: {code(case['binding_reference'])}{missing}"


def _groups(report: Report) -> Iterator[Group]:
    gaps = defaultdict(list)
    for gap in report["gaps"]:
        gaps[gap["requirement_id"]].append(gap)
    for each in report["requirements"]:
        yield Group(each["requirement_id"], each["label"], each["cases"], gaps.pop(each["requirement_id"], ()))
    # A requirement without a UID is in the report only as a gap.
    yield from (Group(name, None, (), own) for name, own in gaps.items())
    if report["cases_without_requirement"]:
        yield Group(None, None, report["cases_without_requirement"], ())
