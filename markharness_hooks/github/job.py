"""What the Action leaves in its own job: the summary, the JSON report and the outputs."""

import secrets
import tempfile
from pathlib import Path

from markharness_hooks.analysis.impact import Record
from markharness_hooks.github.event import variable
from markharness_hooks.report.impact.view import combined, pressing_pins
from markharness_hooks.report.record_file import RecordFile


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def save_report(record: Record, output: str | None) -> Path | None:
    """By default in a new folder of the job's own, since the Action may run several times in it."""
    if output is None and not variable("RUNNER_TEMP"):
        return None
    path = Path(output or Path(tempfile.mkdtemp("", "markharness-", variable("RUNNER_TEMP")), "report.json")).absolute()
    RecordFile(output or str(path), record["record_kind"]).write(record)
    return path


def set_outputs(record: Record, report: Path | None) -> None:
    """Without a verdict the counts stay empty: zero would read as a pass."""
    outputs: dict[str, object] = {"report": report} if report else {}
    if record["impacts"]:
        whole = combined(record["impacts"])
        outputs |= {state.replace("_", "-"): count for state, count in whole["counts"].items()}
        outputs["stale-pins"] = len(pressing_pins(whole))
    delimiter = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{name}<<{delimiter}\n{value}\n{delimiter}\n" for name, value in outputs.items()))


def _append(file_variable: str, text: str) -> None:
    if path := variable(file_variable):
        with open(path, "ab") as file:
            file.write(text.encode("utf-8", "replace"))
