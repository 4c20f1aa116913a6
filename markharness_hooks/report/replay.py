"""A replay for a terminal."""

from collections import Counter
from collections.abc import Iterator

from markharness_hooks.model.payloads.findings import FindingEntry
from markharness_hooks.model.payloads.replay import ReplayedCommit, ReplayReport
from markharness_hooks.report.style import Style
from markharness_hooks.text import abbreviated, counted, quoted, shortened

_MOST_ERRORS_SHOWN = 5


def render_replay(report: ReplayReport, style: Style) -> str:
    lines: list[str] = []
    quiet_count = 0
    for commit in report["commits"]:
        if any(finding["severity"] != "note" for finding in commit["findings"]):
            lines += _commit_lines(commit, style)
        else:
            quiet_count += 1
    if lines:
        lines.append("")
    total = len(report["commits"])
    stopped = report["stopped"]
    share = f"{stopped} of {counted(total, 'commit')} ({stopped / total:.0%})"
    others = f"{total - stopped - quiet_count} passed with warnings, {quiet_count} without"
    lines.append(f"{style('strong', f'{share} would have been stopped')}; {others}.")
    quietest = report["quietest_setting"]
    if quietest:
        setting = style(None, f"`{quietest['setting']}`")
        lines.append(f"{setting} in hooks.yml would have let {quietest['silenced']} of them pass.")
    if stopped:
        lines.append(style("faint", "A commit passes if it also changes a test, or has a `Spec-Reviewed` trailer."))
    return "\n".join(lines) + "\n"


def _commit_lines(commit: ReplayedCommit, style: Style) -> Iterator[str]:
    verdict = style("error", "stopped") if commit["stopped"] else style("warning", "warned ")
    yield f"{verdict} {abbreviated(commit['commit'])} {style(None, shortened(commit['subject']))}"
    # A requirement has a finding for each of its tests, all at the same place.
    errors_by_place: dict[object, list[FindingEntry]] = {}
    for finding in commit["findings"]:
        if finding["severity"] == "error":
            errors_by_place.setdefault((finding["rule"], finding["path"], finding["line"]), []).append(finding)
    for first, *alike in list(errors_by_place.values())[:_MOST_ERRORS_SHOWN]:
        more = style("faint", f" (and {len(alike)} more like it)") if alike else ""
        yield f"        {style(None, first['message'])}{more}"
    if len(errors_by_place) > _MOST_ERRORS_SHOWN:
        yield style(
            "faint", f"        ... and errors at {counted(len(errors_by_place) - _MOST_ERRORS_SHOWN, 'more place')}"
        )
    warnings = Counter(finding["rule"] for finding in commit["findings"] if finding["severity"] == "warning")
    if warnings:
        yield style(
            "faint", "        warnings: " + ", ".join(f"{count} {quoted(rule)}" for rule, count in warnings.items())
        )
