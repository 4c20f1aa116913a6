"""Finds or makes the element that each entry means, and gives it the entry's id and parent."""

from collections import defaultdict
from collections.abc import Iterator

from markharness_hooks.authoring.elements import KINDS, Element, Tree
from markharness_hooks.authoring.identity import new_uid
from markharness_hooks.authoring.intent.entries import IntentEntry
from markharness_hooks.authoring.intent.problems import MISSING, location_of
from markharness_hooks.authoring.saving import events_of
from markharness_hooks.authoring.working_copy import UNIGNORE, WorkingCopy
from markharness_hooks.model.problems import Problem
from markharness_hooks.text import listed, quoted

GIVE_IT_A_UID = "give it one with `markharness-hooks validate --fix`"


def match(entries: list[IntentEntry], tree: Tree, copy: WorkingCopy) -> Iterator[Problem]:
    """Entries with a UID go first, so that an id is looked up after the Intent's renames."""
    by_uid = {element.uid: element for element in tree}
    for kind in KINDS:
        usable = [entry for entry in entries if entry.kind == kind and "uid" not in entry.invalid]
        for entry in usable:
            if "uid" in entry.given:
                yield from _match_by_uid(entry, by_uid.get(entry.given["uid"]), copy)
        by_id = defaultdict(list)
        for element in tree.of_kind[kind]:
            by_id[element.parent, element.id].append(element)
        matched = {entry.element: entry for entry in usable if entry.element}
        for entry in usable:
            if "uid" in entry.given or "id" in entry.invalid:
                continue
            if "id" not in entry.given:
                help = "add `id` for a new one, or `uid` to change one that exists"
                yield entry.problem(MISSING, f"this {kind} has neither `id` nor `uid`", help, "id")
            elif entry.parent is None or entry.parent_element:
                yield from _match_by_id(entry, tree, by_id[entry.parent_element, entry.given["id"]], matched)
    renamed = {element for element in tree if element.is_renamed}
    tree.update_parent_fields(renamed)
    tree.update_forks({each.stored.id: each.id for each in renamed if each.kind == "feature" and each.stored})


def unknown_uid(kind: str, uid: str, owner: Element | None, copy: WorkingCopy) -> tuple[str, str]:
    """The message and the help for a UID that no element of this kind has."""
    message = f"no {kind} has the UID {uid}"
    if owner:
        return message, f"it is the UID of the {owner.kind} {quoted(owner.name)}"
    for record in copy.ignored_records:
        if record.fields.get("uid") == uid:
            return message, f"{quoted(record.path)} has it, but Git ignores that file: {UNIGNORE}"
    return message, f"copy the `uid` from its `{kind}.yml`; a new {kind} has none, as UIDs are issued on creation"


def _match_by_uid(entry: IntentEntry, element: Element | None, copy: WorkingCopy) -> Iterator[Problem]:
    if element is None or element.kind != entry.kind:
        message, help = unknown_uid(entry.kind, entry.given["uid"], element, copy)
        yield entry.problem("unknown_uid", message, help, "uid")
        return
    parent = entry.parent_element
    if parent and element.parent and parent is not element.parent:
        if entry.kind == "behavior":
            message = f"the behavior {quoted(element.id)} belongs to the feature {quoted(element.parent.id)}"
            help = "list it there; only scenarios move, so list them under a new behavior here"
            yield entry.problem("conflicting_scope", message, help, "uid")
            return
        element.parent = parent
    entry.element = element
    element.fields["id"] = entry.given.get("id", element.id)
    if not element.is_renamed:
        return
    events = events_of(copy.project, element)
    if events and not events.latest:
        message = f"the rename cannot be recorded, as the events in {quoted(events.folder)} cannot be replayed"
        yield entry.problem("invariant_violation", message, "`markharness-hooks validate` says how to fix them", "id")


def _match_by_id(
    entry: IntentEntry, tree: Tree, with_that_id: list[Element], matched: dict[Element, IntentEntry]
) -> Iterator[Problem]:
    name = quoted(entry.given["id"])
    if not with_that_id:
        created = tree.add(entry.kind, entry.parent_element)
        created.fields.update(id=entry.given["id"], uid=new_uid())
        with_that_id.append(created)
    if len(with_that_id) > 1:
        message = f"several {entry.kind}s have the id {name}: {listed(each.path for each in with_that_id)}"
        yield entry.problem("ambiguous_identity", message, "add the `uid` of the one that is meant", "id")
        return
    [element] = with_that_id
    if element in matched:
        message = f"the id {name} is also that of {location_of(matched[element].route)}"
        yield entry.problem("duplicate_id", message, "list each element once, or give this one another id", "id")
        return
    matched[element] = entry
    entry.element = element
    if not element.uid:
        yield entry.problem("invariant_violation", f"{quoted(element.path)} has no `uid`", GIVE_IT_A_UID, "id")
