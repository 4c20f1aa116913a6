"""`pins`: every external requirement is pinned to its source file as that is now."""

from collections import defaultdict
from collections.abc import Iterator

from markharness_hooks.analysis.pins import Pin, PinState, pins_of
from markharness_hooks.checks import rules_of
from markharness_hooks.formats.knowledge.paths import to_root
from markharness_hooks.git.trees import FOLDER, SUBMODULE, SYMLINK
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.rules import Rule, Severity
from markharness_hooks.project.discovery import strictdoc_files
from markharness_hooks.project.places import Places
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import unreadable_external_requirements
from markharness_hooks.project.sources import Doubt, is_blob_id, source_key
from markharness_hooks.text import abbreviated, counted, did_you_mean, quoted

STALE_PIN = Rule(PinState.STALE, Severity.ERROR, shown_by_impact=True)
MISSING_SOURCE = Rule(PinState.MISSING_SOURCE, Severity.ERROR, shown_by_impact=True)
UNVERIFIABLE_PIN = Rule(PinState.UNVERIFIABLE, Severity.WARNING, shown_by_impact=True)
UNKNOWN_SOURCE_KEY = Rule("unknown-source-key", Severity.WARNING)
PIN_BEHIND = Rule(PinState.BEHIND, Severity.NOTE, shown_by_impact=True)

_FIX = "markharness-hooks pins --fix"


def check(project: Snapshot) -> Iterator[Finding]:
    places = Places(project.files.repository.objects)
    yield from places.findings(unreadable_external_requirements(project.knowledge))
    behind: dict[str, list[Pin]] = defaultdict(list)
    unreadable: dict[str, Pin] = {}
    for pin in pins_of(project):
        if pin.state is PinState.MISSING_SOURCE:
            yield Finding.of(
                MISSING_SOURCE, *_missing_source(pin, project), places.of(pin.requirement.record, "source_locator")
            )
        elif pin.state is PinState.BEHIND:
            behind[str(pin.source.path)].append(pin)
        elif pin.is_stale:
            yield Finding.of(
                rules_of("pins")[pin.state], *_stale(pin), places.of(pin.requirement.record, "source_revision")
            )
        if pin.source.doubt is Doubt.UNREADABLE_FILE:
            unreadable[str(pin.source.path)] = pin
        elif pin.source.doubt and not (pin.moved_to and pin.state is not PinState.CURRENT):
            yield Finding.of(
                UNKNOWN_SOURCE_KEY, *_doubted_key(pin, project), places.of(pin.requirement.record, "source_key")
            )
    for path, pin in sorted(unreadable.items()):
        message = f"the whole file counts as each requirement's text, because {pin.source.whole_file_reason}"
        yield Finding.of(
            UNKNOWN_SOURCE_KEY,
            message,
            "fix the document; `strictdoc export` shows more",
            Place(path, 1, 1),
        )
    for path, pins in sorted(behind.items()):
        message = f"this file changed since {counted(len(pins), 'requirement')} pinned it, but not in their own text"
        yield Finding.of(PIN_BEHIND, message, f"nothing to do; `{_FIX} --all` would repin them", Place(path, 1, 1))


def _stale(pin: Pin) -> tuple[str, str]:
    name, path = quoted(pin.requirement.id), quoted(str(pin.source.path))
    if pin.moved_to:
        return _moved(pin)
    if not is_blob_id(pin.revision):
        return (
            f"the pin of {name}, {quoted(pin.revision)}, is not a full Git blob id",
            f"read {path}, then run `{_FIX}`",
        )
    if pin.state is PinState.UNVERIFIABLE:
        return (
            f"{name} is not pinned to {path} as it is now, and this clone lacks the pinned text to compare with",
            f"fetch more history, or read the source and run `{_FIX}`",
        )
    what = f"the text of {name} in {path}" if pin.source.node else f"{path}, the source of {name},"
    why = f" (the whole file counts, because {pin.source.whole_file_reason})" if pin.source.whole_file_reason else ""
    diff = f"git diff {abbreviated(pin.revision)} {abbreviated(str(pin.source.oid))}"
    return (
        f"{what} changed after it was pinned{why}",
        f"read the change (`{diff}`, once staged), then run `{_FIX}`",
    )


def _moved(pin: Pin) -> tuple[str, str]:
    assert pin.moved_to is not None
    origin = quoted(pin.requirement.fields["source_locator"])
    message = f"the node of {quoted(pin.requirement.id)} has moved from {origin} to {quoted(str(pin.moved_to.path))}"
    return message, f"follow it with `{_FIX}`"


def _missing_source(pin: Pin, project: Snapshot) -> tuple[str, str]:
    locator = pin.requirement.fields["source_locator"]
    about = f"the source of {quoted(pin.requirement.id)}, {quoted(locator)},"
    if pin.moved_to:
        return _moved(pin)
    if pin.source.path is None:
        return f"{about} lies outside the repository", "write a path from the project root to a tracked file"
    if "\\" in locator:
        return f"{about} does not exist", "write the path with `/`, also on Windows"
    parts = pin.source.path.split("/")
    for depth in range(1, len(parts) + 1):
        entry = project.files.entry("/".join(parts[:depth]))
        if entry and (entry.mode != FOLDER or depth == len(parts)) and not entry.is_file:
            kind = {SYMLINK: "a symlink", SUBMODULE: "a submodule", FOLDER: "a folder"}[entry.mode]
            return f"{about} is or lies in {kind}, which is not followed", "name a file of this repository"
    documents = (to_root(project.root, path) for path in strictdoc_files(project.files, project.library.cache))
    otherwise = "correct `source_locator` (a path from the project root), or `git add` the file"
    return f"{about} does not exist", did_you_mean(locator, documents, otherwise)


def _doubted_key(pin: Pin, project: Snapshot) -> tuple[str, str]:
    if pin.moved_to:
        return _moved(pin)
    message = f"in {quoted(str(pin.source.path))} {pin.source.whole_file_reason}, so the whole file counts as the text"
    if pin.source.doubt is Doubt.SEVERAL_NODES:
        return message, "give each node a key of its own"
    nodes = project.library.sources.outline(str(pin.source.oid), project.config.content).nodes
    keys = filter(None, (key for node in nodes for key in (node.mid, node.uid)))
    return message, did_you_mean(source_key(pin.requirement.record), keys, "set `source_key` to the node's MID or UID")
