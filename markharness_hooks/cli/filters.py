"""The flags that narrow `coverage` and `status` to a part of the project."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from markharness_hooks.analysis.coverage import Selection
from markharness_hooks.cli.lines import print_remark
from markharness_hooks.project.bindings import unrecorded_release_hint
from markharness_hooks.project.names import named_axis, named_feature, named_requirement
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import require_sound, unreadable_axes
from markharness_hooks.text import quoted


def add_filters(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--requirements", metavar="all|ID,..", type=_names, action="extend", help="ids or UIDs (default: all)"
    )
    parser.add_argument("--features", metavar="ID,..", type=_names, action="extend", help="only these features' cases")
    parser.add_argument("--axis", metavar="ID", help="only the cases on this axis")
    parser.add_argument("--release", metavar="ID", help="mark the cases that were chosen for this release")


def selection_of(project: Snapshot, arguments: Namespace) -> Selection:
    """Raises `CannotCheck` for an unknown name, and for a broken file that could hide a part of the selection."""
    require_sound(project, unreadable_axes(project.knowledge) if arguments.axis else ())
    requirements = {}
    if arguments.requirements != ["all"]:
        for name in arguments.requirements or ():
            requirement = named_requirement(project, name)
            requirements[requirement.id] = requirement
    return Selection(
        list(requirements.values()) or None,
        sorted({named_feature(project, name).id for name in arguments.features or ()}) or None,
        None if arguments.axis is None else named_axis(project, arguments.axis),
    )


def mention_unrecorded_release(project: Snapshot, arguments: Namespace) -> None:
    hint = unrecorded_release_hint(project, arguments.release)
    print_remark(arguments, "note", f"the release {quoted(arguments.release)} is unrecorded; {hint}")


def _names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    if not names:
        raise ArgumentTypeError("expected at least one id")
    return names
