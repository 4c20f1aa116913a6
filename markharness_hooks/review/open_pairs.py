"""The open pairs of HEAD plus what is staged: the text that the next commit will hold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markharness_hooks.analysis.alignment import Pair, State
from markharness_hooks.analysis.seals import Obstacle, sealed_line, why_unconfirmable
from markharness_hooks.analysis.targets import Rejection, Resolver
from markharness_hooks.analysis.trailer_policy import judge
from markharness_hooks.formats.trailers import read_message
from markharness_hooks.git.files import Files
from markharness_hooks.model.cases import Case
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.requirements import Requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.review.unstaged import Unstaged
from markharness_hooks.runner.branch import Branch, open_branch
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import did_you_mean, listed, quoted


class Selection(NamedTuple):
    """Names are ids or UIDs. With none of a kind, all of that kind are chosen."""

    base: str | None
    requirements: Sequence[str]
    cases: Sequence[str]

    @property
    def names_pairs(self) -> bool:
        return bool(self.requirements or self.cases)


class OpenPair(NamedTuple):
    project: Snapshot
    pair: Pair
    # The sealed trailer. It also stands for the pair's text: when a side changes, so does the line.
    line: str
    obstacle: Obstacle | None

    @property
    def name(self) -> str:
        return f"({self.pair.requirement.id}, {self.pair.case.id})"

    @property
    def requirement_key(self) -> str:
        return self.pair.requirement.address

    @property
    def case_key(self) -> str:
        return self.pair.case.address

    @property
    def key(self) -> tuple[str, str]:
        """Tells pairs apart across projects, and across edits."""
        return self.requirement_key, self.case_key


class OpenPairs(NamedTuple):
    branch: Branch
    chosen: list[OpenPair]
    open_count: int  # Chosen or not.
    unstaged_paths: list[str]

    @property
    def confirmable(self) -> list[OpenPair]:
        return [each for each in self.chosen if not each.obstacle]


def find_open_pairs(workspace: Workspace, for_working_tree: Workspace, selection: Selection) -> OpenPairs:
    """The working tree gets a workspace of its own: one that has hashed a file reads that blob from disk ever after."""
    branch = open_branch(workspace, selection.base, uncommitted=Files.staged(workspace.repository))
    pairs = [
        (project, pair)
        for project in branch.projects
        for pair in branch.assessment(project).alignment.pairs
        if pair.state is not State.CONFIRMED
    ]
    requirements = _paths_named(
        "requirement", selection.requirements, branch, Snapshot.requirements_named, Snapshot.requirements
    )
    cases = _paths_named("case", selection.cases, branch, Snapshot.cases_named, Snapshot.cases)
    chosen = [
        (project, pair)
        for project, pair in pairs
        if (not requirements or pair.requirement.address in requirements) and (not cases or pair.case.address in cases)
    ]
    unstaged = Unstaged(for_working_tree, branch.projects)
    resolvers = {project.root: Resolver(project) for project in branch.projects[0].all_projects}
    found = [_open_pair(project, pair, resolvers, unstaged) for project, pair in chosen]
    return OpenPairs(branch, found, len(pairs), unstaged.paths)


def _paths_named(
    kind: str,
    names: Sequence[str],
    branch: Branch,
    named: Callable[[Snapshot, str], Sequence[Requirement | Case]],
    every: Callable[[Snapshot], Sequence[Requirement | Case]],
) -> set[str]:
    paths = set()
    for name in names:
        found = {thing.address for project in branch.projects for thing in named(project, name)}
        if not found:
            known = (thing.id for project in branch.projects for thing in every(project))
            help = did_you_mean(name, known, "`markharness-hooks review --print` lists the open pairs")
            raise CannotCheck(f"no {kind} is called {quoted(name)} in HEAD or the staged files", help)
        paths |= found
    return paths


def _open_pair(project: Snapshot, pair: Pair, resolvers: dict[str, Resolver], unstaged: Unstaged) -> OpenPair:
    obstacle = why_unconfirmable(pair.requirement, pair.case)
    if obstacle:
        return OpenPair(project, pair, "", obstacle)
    line = sealed_line(project, pair.requirement, pair.case)
    [trailer] = read_message(line).trailers
    outcome = judge(trailer, resolvers).outcome
    if isinstance(outcome, Rejection):
        cause = f"its trailer would be rejected: {outcome.reason}"
        remedy = "shorten its name" if trailer.malformed else "give a copied project UIDs or names of its own"
        return OpenPair(project, pair, "", Obstacle(cause, remedy))
    edited = unstaged.edits_to(project, pair.requirement, pair.case)
    if edited:
        cause = f"the edits to {listed(edited)} are not staged, and would void the review"
        return OpenPair(project, pair, line, Obstacle(cause, "stage them with `git add`, or set them aside"))
    return OpenPair(project, pair, line, None)
