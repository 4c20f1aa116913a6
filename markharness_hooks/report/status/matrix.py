"""The rows of the traceability matrix: the pairs and gaps of `status`, with the text of both sides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.coverage import bound_case
from markharness_hooks.model.payloads.common import BoundCase, Gap
from markharness_hooks.model.payloads.results import CaseOutcome
from markharness_hooks.model.payloads.status import StatusPair, StatusReport
from markharness_hooks.model.requirements import Requirement, in_document_order
from markharness_hooks.project.bindings import bindings_of
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.case_text import CaseText, case_text

# The matrix shows these elsewhere, or they say nothing to a reader.
_NOT_TEXT = ("source", "type", "source_key", "label", "axis", "TITLE", "UID", "MID")
# These need no name in front of their text.
_MAIN_TEXT = ("description", "STATEMENT", "DESCRIPTION", "CONTENT")


class Outcomes(NamedTuple):
    """What `--results` adds."""

    report_names: Sequence[str]
    by_case_id: Mapping[str, CaseOutcome]


class MatrixRow(NamedTuple):
    pair: StatusPair
    case: BoundCase
    text: CaseText
    outcome: CaseOutcome | None  # None without test reports.


class MatrixGroup(NamedTuple):
    requirement_id: str
    title: str
    place: str
    text: str
    rows: list[MatrixRow]
    gaps: list[Gap]


class Matrix(NamedTuple):
    report: StatusReport
    groups: list[MatrixGroup]
    outcomes: Outcomes | None


def matrix_of(project: Snapshot, report: StatusReport, outcomes: Outcomes | None) -> Matrix:
    listed = {pair["requirement_id"] for pair in report["pairs"]} | {gap["requirement_id"] for gap in report["gaps"]}
    requirements = [requirement for requirement in project.requirements() if requirement.id in listed]
    groups = {requirement.id: _group(requirement) for requirement in in_document_order(requirements)}
    cases = {case.id: case for case in project.cases()}
    bindings = bindings_of(project)
    for pair in report["pairs"]:
        case = cases[pair["case_id"]]
        outcome = outcomes.by_case_id[case.id] if outcomes else None
        row = MatrixRow(pair, bound_case(project, case, bindings.get(case.uid or "")), case_text(case), outcome)
        groups[pair["requirement_id"]].rows.append(row)
    for gap in report["gaps"]:
        groups[gap["requirement_id"]].gaps.append(gap)
    order = report["narrowed_to"]["requirement_ids"] or [requirement.id for requirement in requirements]
    return Matrix(report, [groups[name] for name in order if name in groups], outcomes)


def _group(requirement: Requirement) -> MatrixGroup:
    wording = {field: text.strip() for field, text in requirement.wording.items() if field not in _NOT_TEXT}
    paragraphs = [text for field, text in wording.items() if field in _MAIN_TEXT]
    paragraphs += [f"{field}: {text}" for field, text in wording.items() if field not in _MAIN_TEXT and text]
    place = ""
    source = requirement.source_place
    if source and source.path:
        place = f"{source.path}:{source.line}" if source.line else source.path
    if source and source.whole_file_reason:
        paragraphs.append(f"(The whole file counts: {source.whole_file_reason}.)")
    return MatrixGroup(requirement.id, requirement.title or "", place, "\n".join(paragraphs).expandtabs(4), [], [])
