"""Change Impact as GitHub-flavoured Markdown."""

from markharness_hooks.model.payloads.impact import ImpactReport
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.report.impact.notes import ignore_fields_note, refined_by_note, reviewed_by
from markharness_hooks.report.impact.room import Room
from markharness_hooks.report.impact.view import impact_view
from markharness_hooks.report.markdown import FILTERS, Links, code
from markharness_hooks.report.markdown_diff import steps_diff, wording_diff
from markharness_hooks.report.templating import Filters, project_template, render_template


def render_impact_markdown(report: ImpactReport, project: Snapshot) -> str:
    override = project_template(project, project.config.templates.get("impact"))
    return render_template("impact.md.j2", impact_view([report], Links()), markdown_filters(Links(), Room()), override)


def markdown_filters(links: Links, room: Room) -> Filters:
    return {
        **FILTERS,
        "file_link": links.file,
        "commit_link": links.commit,
        "reviewed_by": lambda confirmation: reviewed_by(confirmation, code, links.commit),
        "ignore_fields_note": lambda fields: ignore_fields_note(fields, code),
        "refined_by_note": lambda keys: refined_by_note(keys, code),
        "wording_diff": wording_diff,
        "steps_diff": steps_diff,
        "fit": room.fit,
        "fit_trailers": room.fit_trailers,
        "requirement_change": room.requirement_change,
        "requirement_text": room.requirement_text,
        "case_excerpt": room.case_excerpt,
        "confirm_box": room.box,
    }
