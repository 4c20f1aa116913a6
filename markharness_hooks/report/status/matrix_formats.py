"""The traceability matrix as HTML, Markdown and CSV. All three have the same rows."""

from collections import Counter
from collections.abc import Iterator

from markharness_hooks.report import markdown
from markharness_hooks.report.coverage.view import CAVEAT, binding_kind, binding_note, gap_note, narrowing_notes
from markharness_hooks.report.html_page import Share, code, render_page
from markharness_hooks.report.impact.notes import Code
from markharness_hooks.report.spreadsheet import render_csv
from markharness_hooks.report.status.matrix import Matrix, MatrixRow
from markharness_hooks.report.status.text import commit_note, counts_note, review_note
from markharness_hooks.report.templating import render_template
from markharness_hooks.text import abbreviated, counted

_STATE_TONES = {"reviewed": "good", "suspect": "bad", "unreviewed": "warn"}
_OUTCOME_TONES = {"passed": "good", "failed": "bad", "flaky": "warn", "skipped": "other", "not_run": "none"}
_SPAN_LENGTH = 300
_KEY = (
    "Reviewed: a commit says that the two were compared, and neither has changed since. "
    "Suspect: the requirement changed, and since then the case was neither changed nor reviewed. "
    f"A review is no test result. {CAVEAT}"
)


def render_matrix_html(matrix: Matrix) -> str:
    context = {
        "bars": _bars(matrix),
        "tones": _STATE_TONES | _OUTCOME_TONES,
        "notes": list(_notes(matrix, code)),
        "tags_of": _tags,
    }
    return render_page("matrix.html.j2", _shared_context(matrix) | context)


def render_matrix_markdown(matrix: Matrix) -> str:
    context = {"notes": list(_notes(matrix, markdown.code)), "tally": counts_note(matrix.report["counts"])}
    filters = markdown.FILTERS | {"cell_lines": _cell_lines}
    return render_template("matrix.md.j2", _shared_context(matrix) | context | {"cell": markdown.cell}, filters)


def render_matrix_csv(matrix: Matrix) -> str:
    header = ["requirement_id", "requirement_title", "requirement_text"]
    header += ["case_id", "case_title", "steps", "expected_results", "binding", "reference"]
    if "release" in matrix.report:
        header.append("in_scope")
    header += ["state", "reviewer", "review_date", "review_commit", "note"]
    if matrix.outcomes:
        header.append("outcome")
    return render_csv(header, ([cells.get(column, "") for column in header] for cells in _csv_cells(matrix)))


RENDERERS = {"html": render_matrix_html, "markdown": render_matrix_markdown, "csv": render_matrix_csv}


def _cell_lines(text: str) -> str:
    """Whole text for a table's cell, which holds no line break. One code span holds only so much."""
    lines = []
    for line in text.expandtabs(4).splitlines():
        pieces = [line[start : start + _SPAN_LENGTH] for start in range(0, len(line), _SPAN_LENGTH)]
        lines.append(" ".join(map(markdown.cell, pieces)))
    return "<br>".join(lines)


def _csv_cells(matrix: Matrix) -> Iterator[dict[str, str]]:
    for group in matrix.groups:
        requirement = {
            "requirement_id": group.requirement_id,
            "requirement_title": group.title,
            "requirement_text": group.text,
        }
        for row in group.rows:
            yield requirement | _pair_cells(row)
        for gap in group.gaps:
            yield requirement | {"state": "gap", "note": gap_note(gap, str)}


def _pair_cells(row: MatrixRow) -> dict[str, str]:
    cells = {
        "case_id": row.case["case_id"],
        "case_title": row.case["label"],
        "steps": row.text.steps,
        "expected_results": row.text.results,
        "binding": row.case.get("binding_mode", ""),
        "reference": row.case.get("binding_reference", ""),
        "in_scope": "yes" if row.pair.get("selected") else "no",
        "state": row.pair["state"],
        "outcome": row.outcome or "",
    }
    review = row.pair["review"]
    if review is None:
        return cells | {"note": review_note(row.pair)}
    return cells | {
        "reviewer": review["reviewer"],
        "review_date": review["date"],
        "review_commit": review["commit"],
        "note": "" if review["sealed"] else "unsealed",
    }


def _shared_context(matrix: Matrix) -> dict[str, object]:
    report = matrix.report
    return {
        "report": report,
        "groups": matrix.groups,
        "release": report.get("release"),
        "has_results": matrix.outcomes is not None,
        "at": commit_note({"commit": report["at_commit"], "date": report["at_date"]}),
        "key": _KEY,
        "binding_note": binding_note,
        "gap_note": gap_note,
        "review_note": review_note,
    }


def _notes(matrix: Matrix, code: Code) -> Iterator[str]:
    """What a reader must know before trusting the rows."""
    report = matrix.report
    yield from narrowing_notes(report["narrowed_to"], code)
    if report["since_commit"]:
        yield f"Reviews and changes up to commit {code(abbreviated(report['since_commit']))} are not seen"
    if "unrecorded_release" in report:
        yield f"No scope is recorded for {code(report['unrecorded_release'])}"
    if "release" in report and report["release"]["absent_case_uids"]:
        absent = ", ".join(map(code, report["release"]["absent_case_uids"]))
        yield f"In the scope, but no case at this commit: {absent}"
    if report["ignored_trailers"]:
        trailers = counted(len(report["ignored_trailers"]), "trailer")
        yield f"Not counted: {trailers} in the history, which {code('markharness-hooks status')} lists"
    if matrix.outcomes:
        names = ", ".join(map(code, matrix.outcomes.report_names))
        yield f"Outcomes are from {names}: a case with no test there is not run. Nothing checks which commit was tested"


def _tags(row: MatrixRow) -> str:
    scope = "in-scope" if row.pair.get("selected") else "out-of-scope"
    return " ".join([row.pair["state"], binding_kind(row.case), scope, row.outcome or ""]).rstrip()


def _bars(matrix: Matrix) -> dict[str, list[Share]]:
    counts = Counter(tag for group in matrix.groups for row in group.rows for tag in _tags(row).split())
    with_gap = sum(bool(group.gaps) for group in matrix.groups)
    bars = {
        "Requirements": [
            Share("no-gap", "with no gap", "plain", len(matrix.groups) - with_gap),
            Share("with-gap", "with a gap", "bad", with_gap),
        ],
        "Pairs by review": [Share(state, state, tone, counts[state]) for state, tone in _STATE_TONES.items()],
    }
    if "release" in matrix.report:
        bars["Pairs by scope"] = [
            Share("in-scope", "in scope", "plain", counts["in-scope"]),
            Share("out-of-scope", "not in scope", "none", counts["out-of-scope"]),
        ]
    if matrix.outcomes:
        bars["Pairs by outcome"] = [
            Share(outcome, outcome.replace("_", " "), tone, counts[outcome]) for outcome, tone in _OUTCOME_TONES.items()
        ]
    return bars
