"""What a run of checks comes to."""

from typing import NamedTuple

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Finding, has_errors
from markharness_hooks.model.history import Range


class Verdict(NamedTuple):
    findings: list[Finding]
    range: Range | None = None
    # What kept a check from running. The findings of the others are still worth showing.
    obstacle: CannotCheck | None = None

    @property
    def exit_code(self) -> int:
        if self.obstacle:
            return self.obstacle.exit_code
        return int(has_errors(self.findings))
