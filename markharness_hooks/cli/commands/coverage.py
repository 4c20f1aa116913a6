"""Show which test cases cover which requirements at a commit, the gaps, and what was chosen for a release."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from markharness_hooks.analysis.coverage import Selection, coverage_report
from markharness_hooks.cli.committed import add_at, committed_project
from markharness_hooks.cli.lines import print_remark
from markharness_hooks.cli.options import REPORT_FORMATS, add_format, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_text, style_for
from markharness_hooks.model.payloads.coverage import CoverageReport
from markharness_hooks.project.bindings import unrecorded_release_hint
from markharness_hooks.project.names import named_axis, named_feature, named_requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound, unreadable_axes
from markharness_hooks.text import quoted

EXAMPLE = (
    "markharness-hooks coverage --fail-on-gaps\n"
    "markharness-hooks coverage --release v1.4.0 --at v1.4.0 --format html > coverage.html"
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--requirements", metavar="all|ID,..", type=_names, action="extend", help="ids or UIDs (default: all)"
    )
    parser.add_argument("--features", metavar="ID,..", type=_names, action="extend", help="only these features' cases")
    parser.add_argument("--axis", metavar="ID", help="only the cases on this axis")
    parser.add_argument("--release", metavar="ID", help="mark the cases that were chosen for this release")
    add_at(parser)
    parser.add_argument("--fail-on-gaps", action="store_true", help="exit 1 if there is a gap")
    add_format(parser, REPORT_FORMATS)
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        project, commit = committed_project(workspace, arguments.at)
        require_sound(project, unreadable_axes(project.knowledge) if arguments.axis else ())
        report = coverage_report(project, commit, _selection(project, arguments), arguments.release)
        if "unrecorded_release" in report:
            hint = unrecorded_release_hint(project, arguments.release)
            print_remark(arguments, "note", f"the release {quoted(arguments.release)} is unrecorded; {hint}")
        _print(report, project, arguments)
    return int(arguments.fail_on_gaps and bool(report["gaps"]))


def _names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if not names:
        raise ArgumentTypeError("expected at least one id")
    return names


def _selection(project: Snapshot, arguments: Namespace) -> Selection:
    names = [] if arguments.requirements == ["all"] else arguments.requirements or []
    requirements = {(each := named_requirement(project, name)).id: each for name in names}
    return Selection(
        list(requirements.values()) or None,
        sorted({named_feature(project, name).id for name in arguments.features or ()}) or None,
        None if arguments.axis is None else named_axis(project, arguments.axis),
    )


def _print(report: CoverageReport, project: Snapshot, arguments: Namespace) -> None:
    if arguments.format == "text":
        from markharness_hooks.report.coverage.text import render_coverage

        print_text(render_coverage(report, style_for(arguments)))
    elif arguments.format == "json":
        from markharness_hooks.report.json_output import render_json

        print_document(render_json(report))
    else:
        from markharness_hooks.report.coverage.pages import render_coverage_html, render_coverage_markdown

        is_html = arguments.format == "html"
        print_document(render_coverage_html(report) if is_html else render_coverage_markdown(report, project))
