"""Gives files that were written or renamed by hand their UIDs and identity events."""

from collections.abc import Iterator
from pathlib import Path

from markharness_hooks.authoring.disk.transaction import write_pending
from markharness_hooks.authoring.elements import Element, Tree
from markharness_hooks.authoring.identity import new_uid
from markharness_hooks.authoring.saving import events_of, record_identity, save
from markharness_hooks.authoring.working_copy import Notify, WorkingCopy, open_working_copy
from markharness_hooks.authoring.yaml_text.edit import edit_fields
from markharness_hooks.formats.knowledge.records import RECORDS
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.project.soundness import records_in, repeated
from markharness_hooks.runner.workspace import Workspace


def repair_identities(workspace: Workspace, project: Snapshot, notify: Notify) -> bool:
    """Returns whether a file changed. A project with nothing to fix is not even locked."""
    if not write_pending(Path(workspace.location(project.root))) and not any(_gaps(project, Tree(project))):
        return False
    with open_working_copy(workspace, project.root, notify) as copy:
        lines = _repair(copy)
    for line in lines:
        notify(line)
    if lines:
        notify("Stage the change with `git add`, including the new files in `.markharness/identity-events/`.")
    return bool(lines or copy.writes.recovered)


def _gaps(project: Snapshot, tree: Tree) -> Iterator[tuple[Element, str | None]]:
    """Each element whose events do not end at its id, with the id at which they do end."""
    # Of two files with one UID, nothing tells which is the copy.
    shared = repeated(_uids(project))
    # Two branches that each gave a committed UID its first event would clash, so only a new UID gets one.
    committed = set(_uids(_as_committed(project)))
    recorded_ids = dict(identity.split(" ", 1) for identity in project.knowledge.event_units.values("identity"))
    for element in tree:
        if element.uid in shared:
            continue
        if element.uid in recorded_ids:
            if recorded_ids[element.uid] != element.id:
                yield element, recorded_ids[element.uid]
        elif element.uid is None or (element.uid not in committed and not events_of(project, element)):
            yield element, None


def _as_committed(project: Snapshot) -> Snapshot:
    return Snapshot(project.root, project.files.of_tree(project.files.tree), project.library)


def _uids(project: Snapshot) -> list[str]:
    return project.knowledge.requirement_units.values("uid") + project.knowledge.feature_units.values("uid")


def _restore_lost_uids(copy: WorkingCopy, tree: Tree) -> Iterator[str]:
    """A new UID would cut every link and binding of a file whose `uid` line was deleted by mistake."""
    lacking = {each.path: each for each in tree if each.uid is None}
    head, in_use = _as_committed(copy.project), set(_uids(copy.project))
    for path, _, fields in records_in(
        [*head.knowledge.requirement_units.units_at(lacking), *head.knowledge.feature_units.units_at(lacking)]
    ):
        element, uid = lacking.get(path), fields.get("uid")
        if element and element.stored and uid and uid not in in_use and fields.get("id") == element.id:
            in_use.add(uid)
            element.fields["uid"] = uid
            element.stored = element.stored._replace(uid=uid, fields=dict(element.fields))
            order = list(RECORDS[element.kind].fields)
            copy.writes.write(path, edit_fields(copy.read_existing(path), {"uid": uid}, order, path=path))
            yield f"put back the committed UID of {path}"


def _repair(copy: WorkingCopy) -> list[str]:
    tree = Tree(copy.project)
    lines = list(_restore_lost_uids(copy, tree))
    gaps = dict(_gaps(copy.project, tree))
    for element, old_id in gaps.items():
        if element.uid is None:
            element.fields["uid"] = new_uid()
            lines.append(f"gave a UID to {element.path}")
        else:
            record_identity(copy, element)
            what = f"the rename from {old_id} to {element.id}" if old_id else "the new UID"
            lines.append(f"recorded {what} in {element.path} as an identity event")
    old_ids = {element: old_id for element, old_id in gaps.items() if old_id}
    tree.update_parent_fields(set(old_ids))
    in_use = set(copy.project.knowledge.feature_units.values("id"))
    tree.update_forks({old: each.id for each, old in old_ids.items() if each.kind == "feature" and old not in in_use})
    for saved in save(copy, tree):
        lines += [f"updated `{name}` in {saved.element.path}" for name in saved.fields if name != "uid"]
    return lines
