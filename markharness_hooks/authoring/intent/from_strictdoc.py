"""Makes an Intent of external requirements from StrictDoc nodes. A node that is tracked already keeps its identity."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator

from markharness_hooks.authoring.intent.declaration import CURRENT, HEADER
from markharness_hooks.authoring.intent.strictdoc_nodes import Documents, Located
from markharness_hooks.authoring.yaml_text.emit import emit_knowledge
from markharness_hooks.formats.knowledge.entities import Entity
from markharness_hooks.formats.knowledge.paths import from_root, to_root
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.sources import is_strictdoc, source_key
from markharness_hooks.text import listed, quoted

_LONGEST_SLUG = 80


def intent_for(project: Snapshot, documents: Documents, nodes: list[Located]) -> bytes:
    _require_distinct_keys(documents, nodes)
    tracked: dict[Located, list[Entity | None]] = defaultdict(list)
    for located, existing in _tracked(project, documents, nodes):
        tracked[located].append(existing)
    taken = {requirement.id for requirement in project.knowledge.requirements()}
    taken.update(unit.path.rpartition("/")[2] for unit in project.knowledge.requirement_units.units())
    entries = []
    for located in nodes:
        for requirement in tracked.get(located) or [None]:
            if requirement and not requirement.uid:
                raise CannotCheck(
                    f"{quoted(requirement.path)} has no `uid`", "give it one with `markharness-hooks validate --fix`"
                )
            name = requirement.id if requirement else _free_id(located, taken)
            taken.add(name)
            entries.append(
                {
                    "key": name,
                    "uid": requirement and requirement.uid,
                    "id": name,
                    "source": "external",
                    "source_locator": to_root(project.root, located.path),
                    "source_revision": CURRENT,
                    "source_key": (requirement and requirement.fields.get("source_key")) or located.key,
                }
            )
    return emit_knowledge({**HEADER, "requirements": entries})


def _require_distinct_keys(documents: Documents, nodes: list[Located]) -> None:
    for located in nodes:
        first, *others = documents.with_key(located.path, located.key)
        if others:
            raise CannotCheck(
                f"the key {quoted(located.key)} is used twice: {listed((first.place, others[0].place))}",
                "give each node its own UID and MID",
            )


def _tracked(project: Snapshot, documents: Documents, nodes: list[Located]) -> Iterator[tuple[Located, Entity]]:
    """A requirement follows its key to another file only once its own file has lost it."""
    paths = {located.path for located in nodes}
    by_key = defaultdict(list)
    for located in nodes:
        for key in located.keys:
            by_key[key].append(located)
    for requirement in (each.record for each in project.knowledge.external_requirements()):
        home, key = from_root(project.root, requirement.fields["source_locator"]) or "", source_key(requirement)
        if not is_strictdoc(home) and project.files.entry(home):
            continue
        at_home = documents.with_key(home, key)
        if "source_key" not in requirement.fields:
            at_home = [each for each in documents.nodes_in(home) if (each.uid or "").casefold() == key]
        found = at_home or by_key.get(key, [])
        if found and not at_home and (len(found) > 1 or home in documents.unreadable):
            raise CannotCheck(
                f"cannot tell whether {quoted(requirement.id)} moved to {listed(x.place for x in found)}",
                f"set `source_locator` in {quoted(requirement.path)}, or fix the file that it names",
            )
        if found:
            yield found[0], requirement
        elif home in paths:
            documents.warn(
                f"{quoted(home)} no longer has {quoted(key)}; correct the `source_key` of {quoted(requirement.id)} "
                f"first, or run `markharness-hooks knowledge remove requirement {requirement.id}`"
            )


def _free_id(located: Located, taken: set[str]) -> str:
    """`sd-<MID>`, as the Rust tool has it, or else the UID as a slug."""
    slug = re.sub("[^a-z0-9]+", "-", located.key.lower())[:_LONGEST_SLUG].strip("-")
    plain = f"sd-{slug}".rstrip("-") if located.mid or not slug else slug
    name, seed = plain, located.key
    # A key in another script leaves too little in a slug to tell it from its neighbours.
    while name in taken or (name == plain and not (slug and located.key.isascii())):
        seed = hashlib.sha256(seed.encode()).hexdigest()
        name = f"{plain}-{seed[:8]}"
    return name
