"""Reads the reports that an earlier step or run hands to the Action."""

from pathlib import Path

from markharness_hooks.formats.typed_json import read_json
from markharness_hooks.github.event import Event
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.payloads.action import ActionReport
from markharness_hooks.model.payloads.verification import VerificationSummary


def relayed_record(path: str, event: Event) -> ActionReport:
    """The report of the run that started this one. That run may have been a stranger's code."""
    if event.workflow_run is None or event.workflow_run["event"] != "pull_request":
        raise CannotCheck(
            "the run that started this one was not for a pull request",
            "give the job `if: github.event.workflow_run.event == 'pull_request'`",
        )
    remedy = "upload the Action's `report` output, and use one version of the Action in both workflows"
    record = read_json(Path(path), ActionReport, "the report", remedy)
    if record["head_commit"] != event.head:
        raise CannotCheck("the report is for another commit than its run", remedy)
    if not record["pull_request"]:
        raise CannotCheck("the report is for no pull request", remedy)
    return record


def add_verification(record: ActionReport, path: str, event: Event) -> None:
    remedy = "write it with `markharness-hooks verify --output FILE` in an earlier step"
    try:
        verification = read_json(Path(path), VerificationSummary, "the verification report", remedy)
    except CannotCheck as error:
        record["verification_error"] = f"{error.message}; {error.help}"
        return
    verified = verification["head_commit"]
    is_current = verified is not None and verified in (record["head_commit"], event.checked_out)
    record["verification"] = {**verification, "is_current": is_current}
