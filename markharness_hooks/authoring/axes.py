"""Registers an axis."""

from markharness_hooks.authoring.working_copy import UNIGNORE, WorkingCopy
from markharness_hooks.authoring.yaml_text.emit import emit_knowledge
from markharness_hooks.formats.knowledge.file_units import AxisUnit
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.formats.knowledge.records import SLUG
from markharness_hooks.model.errors import Refused
from markharness_hooks.text import quoted


def add_axis(copy: WorkingCopy, axis_id: str, label: str | None) -> str | None:
    """Returns the new file, or None if the axis is registered already."""
    for problem in SLUG.problems(axis_id):
        raise Refused(f"{quoted(axis_id)} cannot be an axis id", problem.help)
    if label is not None and (not label.strip() or "\n" in label or "\r" in label):
        raise Refused("the label is not one line of text", "give one line, or leave out `--label` to use the id")
    units = copy.project.knowledge.axis_units.units()
    for unit in units:
        if unit.fields.get("id") == axis_id:
            if label is None or label == unit.fields.get("label"):
                return None
            raise Refused(f"the axis {quoted(axis_id)} has another label already", f"edit it in {quoted(unit.path)}")
    for kind, path, fields in copy.ignored_records:
        if kind == "axis" and fields.get("id") == axis_id:
            raise Refused(f"{quoted(path)} registers this axis, but Git ignores that file", UNIGNORE)
    path = in_project(copy.project.root, f"{AxisUnit.FOLDER}/{axis_id}.yml")
    if copy.writes.read(path) is not None or any(unit.path == path for unit in units):
        raise Refused(f"{quoted(path)} exists, and does not register this axis", "fix or rename that file")
    copy.writes.write(path, emit_knowledge({"id": axis_id, "label": label or axis_id}))
    return path
