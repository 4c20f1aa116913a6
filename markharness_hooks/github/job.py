"""The job that the Action runs in: its checkout, log, summary, outputs and the JSON report."""

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from markharness_hooks.atomic_write import write_failure
from markharness_hooks.github.event import variable
from markharness_hooks.github.options import Options
from markharness_hooks.github.remote import add_git_setting
from markharness_hooks.model.payloads.action import ActionReport
from markharness_hooks.model.rules import Severity
from markharness_hooks.report.findings.annotations import annotation
from markharness_hooks.report.impact.notes import is_pressing, pins_in
from markharness_hooks.report.markdown import prose
from markharness_hooks.report.record_file import RecordFile
from markharness_hooks.runner.workspace import Workspace, open_workspace
from markharness_hooks.text import printable


class Log(NamedTuple):
    """The ways to print, which the command line supplies."""

    print_line: Callable[[str], None]
    print_workflow_commands: Callable[[str], None]
    print_comment: Callable[[str], None]

    def remark(self, text: str, severity: Severity | None = None) -> None:
        """In a job, one with a severity is an annotation and a note in the summary."""
        if severity and variable("GITHUB_EVENT_NAME"):
            self.print_workflow_commands(annotation(severity, [text], {"title": "Change Impact"}))
            add_to_summary(f"\n> Note: {prose(text)}\n")
        else:
            self.print_line(printable(text))


@contextmanager
def open_checkout(options: Options) -> Iterator[Workspace]:
    """In a `container:` job the checkout belongs to another user, and Git must be told to trust it."""
    environment = dict(os.environ)
    for folder in _own_folders(options.directory):
        add_git_setting(os.environ, "safe.directory", folder.as_posix())
    try:
        with open_workspace(options.directory, use_cache=options.use_cache) as workspace:
            yield workspace
    finally:
        os.environ.clear()
        os.environ.update(environment)


def _own_folders(directory: str | None) -> list[Path]:
    """From the project up to the job's workspace, since a checkout can have a `path`."""
    if not variable("GITHUB_WORKSPACE"):
        return []
    workspace = Path(variable("GITHUB_WORKSPACE")).resolve()
    project = Path(directory or ".").resolve()
    return [folder for folder in (project, *project.parents) if folder.is_relative_to(workspace)]


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def save_report(record: ActionReport, output: str | None) -> Path | None:
    """By default in a new folder of the job's own, since the Action may run several times in it."""
    if output is None:
        temporary = variable("RUNNER_TEMP")
        if not temporary:
            return None
        try:
            output = os.path.join(tempfile.mkdtemp(prefix="markharness-", dir=temporary), "report.json")
        except OSError as error:
            raise write_failure(temporary, error) from error
    RecordFile(output, record["record_kind"]).write(record)
    return Path(output).absolute()


def set_outputs(record: ActionReport, report: Path | None) -> None:
    """Without a verdict the counts stay empty: zero would read as a pass."""
    outputs: dict[str, object] = {"report": report} if report else {}
    if record["impacts"]:
        counts = [report["counts"] for report in record["impacts"]]
        outputs["unconfirmed"] = sum(each["unconfirmed"] for each in counts)
        outputs["followed-up"] = sum(each["followed_up"] for each in counts)
        outputs["confirmed"] = sum(each["confirmed"] for each in counts)
        outputs["stale-pins"] = sum(map(is_pressing, pins_in(record["impacts"])))
    delimiter = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{name}<<{delimiter}\n{value}\n{delimiter}\n" for name, value in outputs.items()))


def _append(file_variable: str, text: str) -> None:
    path = variable(file_variable)
    if not path:
        return
    try:
        with open(path, "ab") as file:
            file.write(text.encode("utf-8", "replace"))
    except OSError as error:
        raise write_failure(path, error) from error
