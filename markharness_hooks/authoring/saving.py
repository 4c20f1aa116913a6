"""Turns the changes made to a tree of elements into file writes and identity events."""

import posixpath
from collections.abc import Iterable
from typing import Literal, NamedTuple

from markharness_hooks.authoring.elements import Element
from markharness_hooks.authoring.identity import issued_event, renamed_event
from markharness_hooks.authoring.working_copy import WorkingCopy
from markharness_hooks.authoring.yaml_text.edit import edit_fields
from markharness_hooks.authoring.yaml_text.emit import emit_knowledge
from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.formats.knowledge.event_unit import EventUnit
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.formats.knowledge.record_reader import read_record
from markharness_hooks.formats.knowledge.records import RECORDS
from markharness_hooks.model.errors import Refused
from markharness_hooks.progress import progress
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import quoted


class StalePlan(Refused):
    pass


class Saved(NamedTuple):
    """`fields` names those that an update changed."""

    action: Literal["created", "updated"]
    element: Element
    fields: list[str]

    @property
    def previous_path(self) -> str | None:
        stored = self.element.stored
        return stored.path if stored and stored.path != self.element.path else None

    def describe(self, *, is_written: bool = True) -> str:
        element = self.element
        verb = self.action if is_written else f"would {self.action.removesuffix('d')}"
        details = [f"renamed from {element.stored.id}"] if element.stored and element.is_renamed else []
        details += ["moved"] if self.previous_path else []
        details += [name for name in self.fields if name != "id"]
        return f"{verb} {element.kind} {element.name}" + (f" ({', '.join(details)})" if details else "")


def save(copy: WorkingCopy, elements: Iterable[Element]) -> list[Saved]:
    """Writes those that differ from their files."""
    due = [each for each in elements if not each.stored or each.is_placed_anew or each.fields != each.stored.fields]
    saved = []
    with progress("Preparing files", len(due)) as advance:
        _move_folders(copy, due)
        for element in due:
            saved.append(_update(copy, element, element.stored) if element.stored else _create(copy, element))
            if element.differs("uid") or element.is_renamed:
                record_identity(copy, element)
            advance(1)
    return saved


def events_of(project: Snapshot, element: Element) -> EventUnit | None:
    """None if it has no identity events yet."""
    unit = None if element.differs("uid") else project.event_units.unit(f"{element.kind}s/{element.uid}")
    return unit if unit and any(map(unit.kind_of, unit.files)) else None


def record_identity(copy: WorkingCopy, element: Element) -> None:
    """Adds the events that lead to its present id. The caller has seen that its earlier ones can be replayed."""
    kind, uid = element.kind, str(element.uid)
    unit = events_of(copy.project, element)
    events = []
    if unit and unit.identity:
        _, last_id, last_event = unit.identity
    else:
        last_id = (element.stored or element).id
        events.append(issued_event(kind, uid, last_id))
        last_event = events[0].uid
    if last_id != element.id:
        events.append(renamed_event(kind, uid, previous=last_event, from_id=last_id, to_id=element.id))
    for event in events:
        copy.writes.write(posixpath.join(copy.project.root, event.path), event.data)


def _create(copy: WorkingCopy, element: Element) -> Saved:
    if copy.writes.read(element.path) is not None:
        raise StalePlan(f"{quoted(element.path)} appeared while this command ran", "run the command again")
    fields = {name: element.fields.get(name) for name in RECORDS[element.kind].fields}
    copy.writes.write(element.path, emit_knowledge(fields))
    return Saved("created", element, [])


def _update(copy: WorkingCopy, element: Element, stored: Entity) -> Saved:
    original = copy.read_listed(element.path)
    if read_record(element.kind, original)[0] != stored.fields:
        raise StalePlan(
            f"{quoted(stored.path)} changed while this command ran, or Git is told to overlook changes to it",
            "run the command again; if that does not help, see whether `git ls-files -v` marks it with `h` or `S`",
        )
    order = list(RECORDS[element.kind].fields)
    changes = {name: element.fields.get(name) for name in order if element.differs(name)}
    copy.writes.write(element.path, edit_fields(original, changes, order, path=stored.path))
    return Saved("updated", element, list(changes))


def _move_folders(copy: WorkingCopy, elements: list[Element]) -> None:
    """By way of places that never reach the disk, because two scenarios may trade their folders."""
    moves = [
        (path, element.folder + path.removeprefix(posixpath.dirname(element.stored.path)))
        for element in elements
        if element.stored and element.stored.path != element.path
        for path in copy.files_beside(element.stored.path)
    ]
    waiting = [in_project(copy.project.root, f".moving/{number}") for number in range(len(moves))]
    for (source, _), place in zip(moves, waiting, strict=True):
        copy.read_listed(source)
        copy.writes.move(source, place)
    for (source, target), place in zip(moves, waiting, strict=True):
        if copy.writes.read(target) is not None:
            raise Refused(f"cannot move {quoted(source)}: {quoted(target)} exists", "move or delete that file first")
        copy.writes.move(place, target)
