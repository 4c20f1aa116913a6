"""The state of each external requirement's pin."""

from collections.abc import Iterator
from typing import NamedTuple

from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.project.discovery import project_roots, strictdoc_files
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import Doubt, SourceText


class Pin(NamedTuple):
    requirement: Entity
    source: SourceText
    # The rule that a stale pin or a missing source falls under. None if the pin is current.
    rule: str | None
    # Where the node is now, if it left its file and exactly one other file holds it.
    moved_to: SourceText | None

    @property
    def revision(self) -> str:
        return str(self.requirement.fields["source_revision"])

    @property
    def is_stale(self) -> bool:
        return self.rule not in (None, "missing-source")


def pins_of(project: Snapshot) -> list[Pin]:
    sources = project.library.sources
    pins = [Pin(r, project.source_text(r), None, None) for r in project.external_requirements()]
    obtainable = sources.obtainable(pin.revision for pin in pins if pin.source.oid not in (None, pin.revision))
    lost = [pin for pin in pins if pin.source.oid is None or pin.source.doubt is Doubt.NO_NODE]
    new_homes = dict(_new_homes(project, lost)) if lost else {}

    def rule_of(pin: Pin) -> str | None:
        if pin.source.oid is None:
            return "missing-source"
        if pin.source.oid == pin.revision:
            return None
        if pin.revision not in obtainable:
            return "unverifiable-pin"
        pinned = sources.text(pin.requirement, pin.source.path, pin.revision, project.config)
        return "pin-behind" if pinned.digest == pin.source.digest else "stale-pin"

    # In the order of their pins, so that each old document is opened once.
    rules = {pin.requirement.path: rule_of(pin) for pin in sorted(pins, key=lambda pin: pin.revision)}
    return [
        pin._replace(rule=rules[pin.requirement.path], moved_to=new_homes.get(pin.requirement.path)) for pin in pins
    ]


def _new_homes(project: Snapshot, lost: list[Pin]) -> Iterator[tuple[str, SourceText]]:
    """Another project's documents are not searched: a UID such as `REQ-1` may well mean something else there."""
    files, sources = project.files, project.library.sources
    roots = project_roots(files, project.library.cache)
    by_node = project.config._replace(granularity="node")

    def owner(path: str) -> str | None:
        return next((root for root in reversed(roots) if not root or path.startswith(f"{root}/")), None)

    documents = [
        (owner(path), path, entry.oid, sources.outline(entry.oid, by_node))
        for path in strictdoc_files(files, project.library.cache)
        if (entry := files.entry(path))
    ]
    for pin in lost:
        near = (project.root, owner(pin.source.path or ""), None)
        homes = [
            (path, oid)
            for root, path, oid, outline in documents
            if root in near
            for _ in outline.nodes_of(pin.requirement)
        ]
        if len(homes) == 1:
            yield pin.requirement.path, sources.text(pin.requirement, *homes[0], by_node)
