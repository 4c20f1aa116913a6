"""Change Impact as GitHub-flavoured Markdown."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.impact.notes import Report
from markharness_hooks.report.impact.view import impact_view
from markharness_hooks.report.markdown import FILTERS, Links
from markharness_hooks.report.markdown_diff import steps_diff, wording_diff
from markharness_hooks.report.templating import project_template, render_template

_Item = TypeVar("_Item")


class Room:
    """The `fit` filter: cuts every list to one length, and counts what that leaves out."""

    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self.left_out: Counter[str] = Counter()

    def fit(self, items: Sequence[_Item], noun: str) -> Sequence[_Item]:
        kept = items[: self._most]
        self.left_out[noun] += len(items) - len(kept)
        return kept


def render_impact_markdown(report: Report, project: Snapshot) -> str:
    override = project_template(project, project.config.templates.get("impact"))
    return render_template("impact.md.j2", impact_view([report], Links()), markdown_filters(Links(), Room()), override)


def markdown_filters(links: Links, room: Room) -> dict[str, Callable[..., Any]]:
    return {
        **FILTERS,
        "file_link": links.file,
        "commit_link": links.commit,
        "wording_diff": wording_diff,
        "steps_diff": steps_diff,
        "fit": room.fit,
    }
