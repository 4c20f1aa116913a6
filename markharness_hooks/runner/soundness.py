"""Refuses a verdict on knowledge that could not be read whole."""

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Finding
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import FileProblem, blocking_problems
from markharness_hooks.text import listed


class BrokenKnowledge(CannotCheck):
    def __init__(self, findings: list[Finding]) -> None:
        paths = dict.fromkeys(str(finding.place.path) for finding in findings)
        super().__init__(
            f"no verdict is possible until these files are fixed: {listed(paths, 3)}",
            "fix and commit them; `markharness-hooks validate` shows every problem",
            findings,
        )


def require_sound(project: Snapshot, further_problems: tuple[FileProblem, ...] = ()) -> None:
    problems = [*blocking_problems(project), *further_problems]
    if problems:
        places = Places(project.files.repository.objects)
        raise BrokenKnowledge([places.finding(*problem) for problem in sorted(problems, key=lambda each: each.path)])
