"""The Action's inputs."""

from typing import NamedTuple

from markharness_hooks.model.rules import Severity

ACTIONS_LOGIN = "github-actions[bot]"
FAILING_SEVERITIES = {"error": (Severity.ERROR,), "warning": (Severity.ERROR, Severity.WARNING), "never": ()}


class Options(NamedTuple):
    directory: str | None
    base: str | None
    fail_on: str
    comment: bool
    review_comments: bool
    confirm: bool
    login: str
    template: str | None
    verify_report: str | None
    from_report: str | None
    output: str | None
    dry_run: bool
    use_cache: bool
