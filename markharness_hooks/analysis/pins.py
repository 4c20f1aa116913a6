"""The state of each external requirement's pin."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from markharness_hooks.project.discovery import project_roots, strictdoc_files
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import Doubt, SourceText
from markharness_hooks.project.yaml_requirement import YamlRequirement


class PinState(StrEnum):
    """But for `CURRENT`, each value is the id of the `pins` rule that reports it."""

    CURRENT = "current"
    STALE = "stale-pin"
    BEHIND = "pin-behind"
    UNVERIFIABLE = "unverifiable-pin"
    MISSING_SOURCE = "missing-source"


class Pin(NamedTuple):
    requirement: YamlRequirement
    source: SourceText
    state: PinState
    # Where the node is now, if it left its file and exactly one other file holds it.
    moved_to: SourceText | None

    @property
    def revision(self) -> str:
        return str(self.requirement.fields["source_revision"])

    @property
    def is_stale(self) -> bool:
        return self.state not in (PinState.CURRENT, PinState.MISSING_SOURCE)


def pins_of(project: Snapshot) -> list[Pin]:
    sources = project.library.sources
    pins = [Pin(r, r.source_text, PinState.CURRENT, None) for r in project.knowledge.external_requirements()]
    obtainable = sources.obtainable(pin.revision for pin in pins if pin.source.oid not in (None, pin.revision))
    lost = [pin for pin in pins if pin.source.oid is None or pin.source.doubt is Doubt.NO_NODE]
    new_homes = dict(_new_homes(project, lost)) if lost else {}

    def state_of(pin: Pin) -> PinState:
        if pin.source.oid is None:
            return PinState.MISSING_SOURCE
        if pin.source.oid == pin.revision:
            return PinState.CURRENT
        if pin.revision not in obtainable:
            return PinState.UNVERIFIABLE
        pinned = sources.text(pin.requirement.record, pin.source.path, pin.revision, project.config.content)
        return PinState.BEHIND if pinned.digest == pin.source.digest else PinState.STALE

    # In the order of their pins, so that each old document is opened once.
    states = {pin.requirement.path: state_of(pin) for pin in sorted(pins, key=lambda pin: pin.revision)}
    return [
        pin._replace(state=states[pin.requirement.path], moved_to=new_homes.get(pin.requirement.path)) for pin in pins
    ]


def _new_homes(project: Snapshot, lost: list[Pin]) -> Iterator[tuple[str, SourceText]]:
    """Another project's documents are not searched: a UID such as `REQ-1` may well mean something else there."""
    files, sources = project.files, project.library.sources
    roots = project_roots(files, project.library.cache)
    by_node = project.config.content._replace(granularity="node")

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
            for _ in outline.nodes_of(pin.requirement.record)
        ]
        if len(homes) == 1:
            yield pin.requirement.path, sources.text(pin.requirement.record, *homes[0], by_node)
