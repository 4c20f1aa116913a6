"""Reads the reports that an earlier step or run hands to the Action."""

from pathlib import Path

from markharness_hooks.analysis.impact import Record
from markharness_hooks.github.event import Event
from markharness_hooks.github.record_shapes import ACTION_REPORT, VERIFICATION
from markharness_hooks.github.untrusted import read_json
from markharness_hooks.model.errors import CannotCheck


def relayed_record(path: str, event: Event) -> Record:
    """The report of the run that started this one. That run may have been a stranger's code."""
    if event.workflow_run is None or event.workflow_run["event"] != "pull_request":
        raise CannotCheck(
            "the run that started this one was not for a pull request",
            "give the job `if: github.event.workflow_run.event == 'pull_request'`",
        )
    remedy = "upload the Action's `report` output, and use one version of the Action in both workflows"
    record: Record = read_json(Path(path), ACTION_REPORT, "the report", remedy)
    if record["head_commit"] != event.head:
        raise CannotCheck("the report is for another commit than its run", remedy)
    return record


def verification_fields(path: str, event: Event, head: str | None) -> Record:
    remedy = "write it with `markharness-hooks verify --output FILE` in an earlier step"
    try:
        found = read_json(Path(path), VERIFICATION, "the verification report", remedy)
    except CannotCheck as error:
        return {"verification_error": f"{error.message}; {error.help}"}
    is_current = found["head_commit"] is not None and found["head_commit"] in (head, event.checked_out)
    return {"verification": found | {"is_current": is_current}}
