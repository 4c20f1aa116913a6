"""Finds out what the digest says. A part that cannot be had is recorded as such, and stops no other."""

from collections.abc import Sequence

from markharness_hooks.analysis.alignment import Pair
from markharness_hooks.analysis.overview import Overview, standings_of
from markharness_hooks.analysis.review_states import PairStatus
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.rules import Severity
from markharness_hooks.project.config import DEFAULTS
from markharness_hooks.project.pending_write import InterruptedWrite, is_write_pending
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import blocking_problems
from markharness_hooks.runner.branch import open_branch
from markharness_hooks.runner.file_checks import validate
from markharness_hooks.runner.status import review_statuses
from markharness_hooks.runner.workspace import Workspace


def overview_of(workspace: Workspace, project: Snapshot, base: str | None) -> Overview:
    obstacle = history_obstacle = span = None
    statuses: Sequence[PairStatus] = ()
    pairs: Sequence[Pair] = ()
    try:
        settings = project.config
    except CannotCheck as error:
        obstacle, settings = error, DEFAULTS
    project.config = settings
    if is_write_pending(project):
        obstacle = InterruptedWrite(project.root)
    broken = {problem.path for problem in blocking_problems(project)}
    errors = (finding for finding in validate(workspace, [project]) if finding.severity is Severity.ERROR)
    # Broken files first: the other errors may only follow from them.
    faulty = sorted(broken) + sorted({finding.place.path for finding in errors if finding.place.path} - broken)
    if not (broken or obstacle):
        try:
            statuses = review_statuses(project, workspace.repository.head)
        except CannotCheck as error:
            history_obstacle = error
        try:
            branch = open_branch(workspace, base, uncommitted=project.files, one_project=True)
            pairs, span = branch.assessment(project).alignment.pairs, branch.range
        except CannotCheck as error:
            obstacle = error
    standings = standings_of(project, pairs, statuses)
    return Overview(project, standings, span, faulty, bool(broken), obstacle, history_obstacle)
