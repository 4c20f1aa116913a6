"""Runs the checks that read files: `validate` and `pins`."""

from collections import Counter
from collections.abc import Callable, Iterable

from markharness_hooks.model.findings import Finding, has_errors, judged
from markharness_hooks.model.rules import Severity
from markharness_hooks.project.discovery import is_project
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.workspace import Workspace

FileCheck = Callable[[Snapshot], Iterable[Finding]]


def run_file_check(workspace: Workspace, projects: list[Snapshot], check: FileCheck) -> list[Finding]:
    findings = []
    for project in projects:
        found = judged(check(project), project.config.rules)
        if workspace.repository.is_committing and not project.files.is_commit:
            # A note about a file that the commit leaves alone would be repeated in every commit.
            staged = project.files.uncommitted_paths
            found = [each for each in found if each.severity is not Severity.NOTE or each.place.path in staged]
            found = _excusing_inherited(found, workspace, project, check) if has_errors(found) else found
        findings += found
    return findings


def validate(workspace: Workspace, projects: list[Snapshot]) -> list[Finding]:
    from markharness_hooks.checks.validate.check import check

    return run_file_check(workspace, projects, check)


def pins(workspace: Workspace, projects: list[Snapshot]) -> list[Finding]:
    from markharness_hooks.checks import pins

    return run_file_check(workspace, projects, pins.check)


def _excusing_inherited(
    findings: list[Finding], workspace: Workspace, project: Snapshot, check: FileCheck
) -> list[Finding]:
    """Nobody's commit is blocked by an error that a parent already has."""
    repository = workspace.repository
    inherited: Counter[tuple[str, str | None, str]] = Counter()
    for parent in filter(None, (repository.head, *repository.merge_heads())):
        files = project.files.of_commit(parent)
        if is_project(files, project.root):
            earlier = workspace.snapshot(project.root, files)
            earlier.config = project.config
            inherited |= Counter(map(_identity, check(earlier)))
    excused = []
    for finding in findings:
        inherited[_identity(finding)] -= 1
        if finding.severity is Severity.ERROR and inherited[_identity(finding)] >= 0:
            finding = finding._replace(severity=Severity.WARNING, message=f"{finding.message} (already committed)")
        excused.append(finding)
    return excused


def _identity(finding: Finding) -> tuple[str, str | None, str]:
    return finding.rule, finding.place.path, finding.message
