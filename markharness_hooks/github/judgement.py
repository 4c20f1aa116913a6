"""Finds the range of an event, gets its history, and runs the four checks and Change Impact on it."""

from collections.abc import Sequence
from typing import NamedTuple

from markharness_hooks.analysis.impact import Record, impact_report
from markharness_hooks.analysis.pins import pins_of
from markharness_hooks.git.ranges import IncompleteHistory
from markharness_hooks.git.repository import Repository
from markharness_hooks.github.event import Event, commit_or_none, variable
from markharness_hooks.github.remote import Remote
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Verdict
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.bases import Base, default_base
from markharness_hooks.runner.branch import Branch
from markharness_hooks.runner.range_checks import check_all
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import abbreviated


class Judgement(NamedTuple):
    """With an obstacle there are no impacts, because no partial report may look whole."""

    verdict: Verdict
    head: str | None
    projects: Sequence[Snapshot] = ()
    impacts: Sequence[Record] = ()


def judge(workspace: Workspace, event: Event, named_base: str | None) -> Judgement:
    repository = workspace.repository
    remote = Remote(repository, event.server_url, variable("GITHUB_TOKEN"))
    if event.head:
        remote.fetch(event.head)
    head = repository.commit(event.head or "HEAD")
    projects = workspace.projects(workspace.files(at=head), wherever_run=True)
    try:
        base = _base(event, named_base, remote, repository, projects)
        branch = _with_history(workspace, projects, base, head, remote)
    except CannotCheck as obstacle:
        return Judgement(Verdict([], None, obstacle), head, projects)
    verdict = check_all(workspace, projects, lambda: branch)
    impacts = [] if verdict.obstacle else [impact_report(branch.assessment(project)) for project in projects]
    return Judgement(verdict, head, projects, impacts)


def _base(event: Event, named: str | None, remote: Remote, repository: Repository, projects: list[Snapshot]) -> Base:
    if event.name == "push":
        configured = next((project.config.base for project in projects if project.config.base), None)
        named = named or configured or event.payload["repository"]["default_branch"]
        if event.payload["ref"] == f"refs/heads/{named.removeprefix('origin/')}":
            return _before_push(commit_or_none(event.payload["before"]), remote)
    if named:
        base = Base(named, remote.find(named))
    elif event.name == "merge_group":
        base = Base(None, event.payload["merge_group"]["base_sha"])
    elif event.name == "pull_request":
        # The event's `base.sha` can lag, and would then blame the pull request for what it merged from its base.
        branch = event.payload["pull_request"]["base"]["ref"]
        base = Base(branch, _merged_into(event, repository) or remote.find(branch))
    else:
        base = default_base(repository, projects, "HEAD")
    if base.commit:
        remote.fetch(base.commit)
    return base


def _before_push(before: str | None, remote: Remote) -> Base:
    try:
        if before:
            remote.fetch(before)
    except CannotCheck as error:
        raise CannotCheck(
            f"the commit before this push, {abbreviated(str(before))}, is out of reach: {error.message}",
            f"after a force push, name a commit to compare with in the `base` input; otherwise {error.help}",
        ) from error
    return Base(None, before)


def _merged_into(event: Event, repository: Repository) -> str | None:
    """The first parent of the synthetic merge, read from the object because a shallow clone hides parents."""
    merge = event.checked_out and repository.find_commit(event.checked_out)
    headers = repository.objects.read(merge).partition(b"\n\n")[0].splitlines() if merge else []
    parents = [line.removeprefix(b"parent ").decode() for line in headers if line.startswith(b"parent ")]
    return parents[0] if parents[1:] == [event.head] else None


def _with_history(workspace: Workspace, projects: list[Snapshot], base: Base, head: str, remote: Remote) -> Branch:
    branch = None
    while branch is None:
        try:
            branch = Branch(workspace, projects, base, head)
        except IncompleteHistory:
            if not remote.deepen():
                raise
    # Without the pinned text, a stale pin is only a warning. The verdict must be that of a full clone.
    while workspace.repository.is_shallow and _lacks_pinned_text(projects) and _deepens(remote):
        pass
    return branch


def _lacks_pinned_text(projects: list[Snapshot]) -> bool:
    return any(pin.rule == "unverifiable-pin" for project in projects for pin in pins_of(project))


def _deepens(remote: Remote) -> bool:
    try:
        return remote.deepen()
    except CannotCheck:
        return False  # The pin's own warning says what is missing.
