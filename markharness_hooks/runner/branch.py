"""A range of commits with the projects at its head: where hooks, reports and the Action get their one verdict."""

from functools import cached_property, partial

from markharness_hooks.analysis.alignment import Alignment
from markharness_hooks.analysis.assessment import Assessment, UnreadableFile
from markharness_hooks.analysis.changes import compared_with
from markharness_hooks.analysis.confirmations import CommitFacts, Ledger, ledger_of
from markharness_hooks.analysis.structure import Structure
from markharness_hooks.formats.knowledge.paths import CONFIG, in_project
from markharness_hooks.formats.trailers import Message, read_message
from markharness_hooks.git.files import Files
from markharness_hooks.git.ranges import read_range
from markharness_hooks.model.history import WORKTREE, Commit
from markharness_hooks.project.discovery import is_project, project_roots
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound
from markharness_hooks.runner.bases import Base, Push, base_of_push, default_base
from markharness_hooks.runner.history import facts_of
from markharness_hooks.runner.workspace import Workspace, open_knowledge


class Branch:
    def __init__(
        self,
        workspace: Workspace,
        projects: list[Snapshot],
        base: Base,
        head: str | None,
        *,
        uncommitted: bool = False,
    ) -> None:
        """With `uncommitted`, the projects' files count as one more commit on top of `head`."""
        self.workspace = workspace
        self.projects = projects
        self.range = read_range(workspace.repository, base.name, base.commit, head, partial(open_knowledge, projects))
        if uncommitted:
            self.range.commits.append(Commit(WORKTREE, projects[0].files.tree, (head,) if head else (), "", ""))
        self._facts: dict[str, dict[str, CommitFacts]] = {}
        self._assessments: dict[str, Assessment] = {}

    def ledger(self, project: Snapshot) -> Ledger:
        has_trailers = any(message.trailers for message in self._messages.values())
        everyone = project.all_projects if has_trailers else [project]
        for each in everyone:
            if each.root not in self._facts:
                self._facts[each.root] = facts_of(each, self.range.commits, self._messages)
        required = project.config.seal == "required"
        return ledger_of(project.root, self.range.commits, self._messages, self._facts, required)

    def assessment(self, project: Snapshot) -> Assessment:
        """Raises `BrokenKnowledge` if a problem at head could change the verdict."""
        if project.root not in self._assessments:
            require_sound(project)
            self._assessments[project.root] = self._assess(project)
        return self._assessments[project.root]

    @cached_property
    def merge_bases(self) -> dict[str | None, Files]:
        files = self.projects[0].files
        return {commit: files.of_commit(commit) for commit in self.range.merge_bases or (None,)}

    @cached_property
    def _messages(self) -> dict[str, Message]:
        return {commit.id: read_message(commit.message) for commit in self.range.commits}

    def _assess(self, project: Snapshot) -> Assessment:
        ledger = self.ledger(project)
        comparisons = []
        unreadable: list[UnreadableFile] = []
        config_path = in_project(project.root, CONFIG)
        config_changed = False
        for commit, files in self.merge_bases.items():
            existed = is_project(files, project.root)
            comparison = compared_with(project, files.tree if existed else files.repository.empty_tree)
            comparisons.append(comparison)
            unreadable += [UnreadableFile(str(commit), p, f.message) for p, f in comparison.unreadable_before.items()]
            config_changed |= files.entry(config_path) != project.files.entry(config_path)
        for each in self.range.commits:
            broken = self._facts[project.root][each.id].unreadable
            unreadable += [UnreadableFile(each.id, path, reason) for path, reason in broken.items()]
        alignment = Alignment(project, comparisons, ledger.confirmations)
        roots = {root for files in self.merge_bases.values() for root in project_roots(files, self.workspace.cache)}
        removed = [root for root in sorted(roots) if not is_project(project.files, root)]
        return Assessment(self.range, alignment, Structure(alignment), ledger, unreadable, config_changed, removed)


def open_branch(
    workspace: Workspace,
    base: str | None = None,
    head: str | None = None,
    *,
    uncommitted: Files | None = None,
    one_project: bool = False,
    wherever_run: bool = False,
) -> Branch:
    """`base` and `head` are refs as the user typed them. `uncommitted` is staged or working files to add to HEAD."""
    repository = workspace.repository
    head_commit = repository.head if head is None else repository.commit(head)
    files = uncommitted or Files.at(repository, head_commit)
    projects = [workspace.project(files)] if one_project else workspace.projects(files, wherever_run=wherever_run)
    chosen = default_base(repository, projects, head or "HEAD") if base is None else Base(base, repository.commit(base))
    return Branch(workspace, projects, chosen, head_commit, uncommitted=uncommitted is not None)


def open_push(workspace: Workspace, push: Push, base: str | None) -> Branch:
    """The pushed commit is judged, whatever is checked out."""
    repository = workspace.repository
    head = repository.commit(push.head)
    projects = workspace.projects(Files.at(repository, head))
    return Branch(workspace, projects, base_of_push(repository, projects, push, base), head)
