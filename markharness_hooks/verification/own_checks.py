"""The four checks and the test reports, as lines of a verification."""

from collections import Counter
from collections.abc import Callable

from markharness_hooks.formats.test_reports.outcomes import Outcome
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Finding, severity_counts
from markharness_hooks.rules import Severity
from markharness_hooks.runner import file_checks, range_checks
from markharness_hooks.runner.branch import Branch
from markharness_hooks.text import counted, listed
from markharness_hooks.verification.evidence import Evidence
from markharness_hooks.verification.record import Tally

_MOST_ERRORS_QUOTED = 20


def judge_knowledge(branch: Branch) -> Tally:
    tally = Tally()
    checks: dict[str, Callable[[], list[Finding]]] = {
        "validate": lambda: file_checks.validate(branch.workspace, branch.projects),
        "pins": lambda: file_checks.pins(branch.workspace, branch.projects),
        "trailers": lambda: range_checks.trailers(branch),
        "alignment": lambda: range_checks.alignment(branch),
    }
    for name, check in checks.items():
        try:
            _note_findings(tally, name, check())
        except CannotCheck as error:
            tally.failed(name, error.message)
    return tally


def judge_reports(tally: Tally, evidence: Evidence, *, all_writers_ran: bool) -> None:
    unwritten = evidence.unwritten()
    problems = list(evidence.problems)
    if failed := [test.label for test in evidence.tests if test.outcome is Outcome.FAILED]:
        # Whatever the command's exit code said, and whether or not their cases are affected.
        problems.append(f"{counted(len(failed), 'test')} failed: {listed(failed, 3)}")
    if all_writers_ran:
        problems += unwritten
    else:
        tally.suggestions += [f"reports: {each}, so it is no evidence" for each in unwritten]
    outcomes = Counter(test.outcome for test in evidence.tests)
    detail = ", ".join(f"{outcomes[each]} {each.value}" for each in Outcome if outcomes[each])
    if problems:
        tally.failed("reports", detail or problems[0], *problems)
    elif evidence.tests:
        tally.passed("reports", detail)
    else:
        tally.skipped("reports", "none was written in this run" if evidence.patterns else "not configured")


def _note_findings(tally: Tally, name: str, findings: list[Finding]) -> None:
    detail = severity_counts(findings) or "no findings"
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    issues = list(map(_one_line, errors[:_MOST_ERRORS_QUOTED]))
    if len(errors) > len(issues):
        issues.append(f"and {counted(len(errors) - len(issues), 'more error')}")
    if issues:
        tally.failed(name, detail, *issues)
    else:
        tally.passed(name, detail)
    if warnings := sum(finding.severity is Severity.WARNING for finding in findings):
        tally.suggestions.append(f"{name}: {counted(warnings, 'warning')}; see `markharness-hooks {name}`")


def _one_line(finding: Finding) -> str:
    where = ":".join(str(part) for part in finding.place[:2] if part) if finding.place.path else None
    return finding.message + (f" ({where})" if where else "") + (f"; {finding.help}" if finding.help else "")
