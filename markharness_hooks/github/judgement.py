"""Gets the history that an event needs, and runs the four checks and Change Impact on it."""

from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.impact import impact_report
from markharness_hooks.analysis.pins import PinState, pins_of
from markharness_hooks.git.ranges import IncompleteHistory
from markharness_hooks.git.repository import Repository
from markharness_hooks.github.event import Event
from markharness_hooks.github.remote import Remote
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.impact import ImpactReport
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.bases import Base, base_of_job, choose_base
from markharness_hooks.runner.branch import Branch
from markharness_hooks.runner.range_checks import check_all
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import abbreviated


class Judgement(NamedTuple):
    """With an obstacle there is no branch and there are no impacts, because no partial report may look whole."""

    verdict: Verdict
    head: str | None
    projects: Sequence[Snapshot] = ()
    branch: Branch | None = None
    impacts: Sequence[ImpactReport] = ()


def judge(workspace: Workspace, remote: Remote, event: Event, named_base: str | None) -> Judgement:
    head = event.head
    projects: list[Snapshot] = []
    try:
        head = head or workspace.repository.commit("HEAD")
        remote.fetch(head)
        head = workspace.repository.commit(head)  # The push of a tag names the tag object.
        projects = workspace.projects(workspace.files(at=head), wherever_run=True)
        base = _fetched_base(workspace.repository, remote, event, projects, named_base)
        branch = _with_history(workspace, remote, projects, base, head)
        verdict = check_all(workspace, projects, lambda: branch)
        if verdict.obstacle:
            return Judgement(verdict, head, projects)
        impacts = [impact_report(branch.assessment(project)) for project in projects]
    except CannotCheck as obstacle:
        return Judgement(Verdict(list(obstacle.findings), None, obstacle), head, projects)
    return Judgement(verdict, head, projects, branch, impacts)


def _fetched_base(
    repository: Repository, remote: Remote, event: Event, projects: list[Snapshot], named: str | None
) -> Base:
    job = event.job
    if event.name == "pull_request":
        job = job._replace(target_commit=_merged_into(event, repository))
    if event.name is None:
        base = choose_base(repository, projects, named, "HEAD")
    else:
        base = base_of_job(job, projects, named, remote.find)
    if base.commit is None:
        return base
    try:
        remote.fetch(base.commit)
    except CannotCheck as error:
        if base.commit != job.previous:
            raise
        raise CannotCheck(
            f"the commit before this push, {abbreviated(base.commit)}, is out of reach: {error.message}",
            f"after a force push, name a commit to compare with in the `base` input; otherwise {error.help}",
        ) from error
    return base


def _merged_into(event: Event, repository: Repository) -> str | None:
    """The first parent of the synthetic merge, read from the object because a shallow clone hides parents."""
    merge = repository.find_commit(event.checked_out) if event.checked_out else None
    if merge is None:
        return None
    headers, _, _ = repository.objects.read(merge).partition(b"\n\n")
    parents = [line.removeprefix(b"parent ").decode() for line in headers.splitlines() if line.startswith(b"parent ")]
    if len(parents) == 2 and parents[1] == event.head:
        return parents[0]
    return None


def _with_history(workspace: Workspace, remote: Remote, projects: list[Snapshot], base: Base, head: str) -> Branch:
    branch = None
    while branch is None:
        try:
            branch = Branch(workspace, projects, base, head)
        except IncompleteHistory:
            if not remote.deepen():
                raise
    # Without the pinned text, a stale pin is only a warning. The verdict must be that of a full clone.
    while workspace.repository.is_shallow and _lacks_pinned_text(projects):
        try:
            if not remote.deepen():
                break
        except CannotCheck:
            break  # The pin's own warning says what is missing.
    return branch


def _lacks_pinned_text(projects: list[Snapshot]) -> bool:
    return any(pin.state is PinState.UNVERIFIABLE for project in projects for pin in pins_of(project))
