"""Record the test cases chosen for a release. This replaces its earlier list; no case at all gives an empty one."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.authoring.bindings import set_scope
from markharness_hooks.authoring.case_uids import case_uids_named, require_uids
from markharness_hooks.authoring.working_copy import open_working_copy, recovered_project
from markharness_hooks.cli.case_names import add_case_names, case_names_of
from markharness_hooks.cli.committed import mention_uncommitted
from markharness_hooks.cli.lines import print_lines, print_remark
from markharness_hooks.cli.options import add_no_cache, workspace_of
from markharness_hooks.cli.output import print_notice, print_text
from markharness_hooks.model.errors import Refused
from markharness_hooks.project.bindings import require_release_id
from markharness_hooks.report.findings.text import describe_range
from markharness_hooks.runner.branch import open_branch
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import counted, listed

EXAMPLE = "markharness-hooks release scope set --release v1.5.0 --from-impact v1.4.0 --case tc-checkout-pay-valid-card"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--release", metavar="ID", required=True, help="such as v1.5.0")
    add_case_names(parser, required=False)
    parser.add_argument("--from-impact", metavar="BASE", help="start from the cases that BASE..HEAD affects")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    require_release_id(arguments.release, Refused)
    names = case_names_of(arguments)
    with workspace_of(arguments) as workspace:
        project = recovered_project(workspace, print_notice)
        affected = [] if arguments.from_impact is None else _affected(workspace, arguments.from_impact)
        uids, unknown = case_uids_named(project, [*affected, *names])
        with open_working_copy(workspace, project.root, print_notice) as copy:
            written = set_scope(copy, arguments.release, uids)
    now, before = set(uids), set(written.earlier.get("case_uids", ()))
    difference = ""
    if before and before != now:
        difference = f" ({len(now - before)} added, {len(before - now)} dropped)"
    print_text(f"{arguments.release} has {counted(len(now), 'case')} in scope{difference}: {written.describe()}\n")
    if unknown:
        print_remark(
            arguments, "warning", f"no test case has the UID {listed(unknown)}; `coverage` lists such UIDs as absent"
        )
    return 0


def _affected(workspace: Workspace, base: str) -> list[str]:
    branch = open_branch(workspace, base, one_project=True)
    project = branch.projects[0]
    alignment = branch.assessment(project).alignment
    cases = {case.id: case for case in (*(pair.case for pair in alignment.pairs), *alignment.changed_cases)}
    require_uids(case.id for case in cases.values() if not case.uid and not case.is_tracked)
    mention_uncommitted(project)
    what = f"affects {counted(len(cases), 'case')}" if branch.range.commits else "is empty: nothing was compared"
    print_lines([f"{describe_range(branch.range)} {what}"])
    tracked = [case.id for case in cases.values() if case.is_tracked]
    if tracked:
        print_notice(f"note: a scope holds only YAML cases, so it leaves out {listed(tracked, 3)}")
    return [case.uid for case in cases.values() if case.uid]
