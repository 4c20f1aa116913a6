"""Refuses a verdict on knowledge that could not be read whole."""

from markharness_hooks.errors import CannotCheck
from markharness_hooks.findings import Finding
from markharness_hooks.knowledge.places import Places
from markharness_hooks.knowledge.snapshot import Snapshot
from markharness_hooks.knowledge.soundness import Problem, blocking_problems
from markharness_hooks.text import listed


class BrokenKnowledge(CannotCheck):
    def __init__(self, findings: list[Finding]) -> None:
        paths = dict.fromkeys(str(finding.place.path) for finding in findings)
        super().__init__(
            f"no verdict is possible until these files are mended: {listed(paths, 3)}",
            "mend and commit them; `markharness-hooks validate` shows every fault",
            findings,
        )


def require_sound(project: Snapshot, further_problems: tuple[Problem, ...] = ()) -> None:
    problems = [*blocking_problems(project), *further_problems]
    if problems:
        places = Places(project.files.repository.objects)
        raise BrokenKnowledge([places.finding(*problem) for problem in sorted(problems, key=lambda each: each.path)])
