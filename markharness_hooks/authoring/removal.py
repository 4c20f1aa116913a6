"""Removes an element with all below it, and the references that would dangle. Bindings, scopes and events stay."""

from typing import NamedTuple

from markharness_hooks.authoring.elements import Element, Tree
from markharness_hooks.authoring.saving import Saved, save
from markharness_hooks.authoring.working_copy import WorkingCopy
from markharness_hooks.formats.knowledge.entities import case_uid
from markharness_hooks.model.errors import Refused
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import did_you_mean, listed, quoted


class Removal(NamedTuple):
    """`other_files` lay in the removed folder without being knowledge. `notes` are consequences to look at."""

    removed: list[Element]
    other_files: list[str]
    saved: list[Saved]
    notes: list[str]


def remove(copy: WorkingCopy, kind: str | None, name: str) -> Removal:
    tree = Tree(copy.project)
    tree.require_whole()
    target = _find(tree, kind, name)
    removed = [element for element in tree if target in element.lineage]
    paths = copy.files_beside(target.path)
    for path in paths:
        copy.read_listed(path)
        copy.writes.remove(path)
    if target.kind == "feature" and sum(each.id == target.id for each in tree.of_kind["feature"]) == 1:
        tree.follow_forks({target.id: None})
    notes = _unlink(tree, target.uid) if target.kind == "requirement" and target.uid else []
    notes += _records_left(copy.project, removed)
    if ignored := [path for path in copy.ignored_paths if path.startswith(f"{target.folder}/")]:
        notes.append(f"files that Git ignores stay, as it could not bring them back: {listed(ignored)}")
    saved = save(copy, (element for element in tree if target not in element.lineage))
    return Removal(removed, sorted(set(paths) - {element.path for element in removed}), saved, notes)


def _find(tree: Tree, kind: str | None, name: str) -> Element:
    candidates = tree.of_kind[kind] if kind else list(tree)
    found = [each for each in candidates if name in _names(each) or name.upper() == each.uid]
    what = kind or "requirement, feature, behavior or scenario"
    if not found:
        names = (each for element in candidates for each in (element.id, element.name, element.case_id) if each)
        help = did_you_mean(name, names, "give an id, a UID, a case id, or a path of ids such as `feature/behavior`")
        raise Refused(f"no {what} is called {quoted(name)}", help)
    if len(found) > 1:
        choices = [f"{each.kind} {each.name}" for each in found]
        if len(set(choices)) < len(choices):
            choices = [each.uid or each.path for each in found]
        raise Refused(f"{quoted(name)} is ambiguous", f"name one of {listed(choices, 10)}")
    return found[0]


def _names(element: Element) -> tuple[str | None, ...]:
    return element.id, element.name, element.path, element.case_id, _case_uid(element)


def _case_uid(element: Element) -> str | None:
    return case_uid(element.uid) if element.kind == "scenario" and element.uid else None


def _unlink(tree: Tree, uid: str) -> list[str]:
    inheriting = []
    for element in tree:
        if uid in element.fields.get("requirement_uids", ()):
            links = element.fields["requirement_uids"] = [x for x in element.fields["requirement_uids"] if x != uid]
            if element.kind == "scenario" and not links:
                del element.fields["requirement_uids"]
                inheriting += [str(element.case_id)] if element.lineage[-1].fields["requirement_uids"] else []
    note = "left without a link of their own, these cases now count for their feature's requirements"
    return [f"{note}: {listed(inheriting)}"] if inheriting else []


def _records_left(project: Snapshot, removed: list[Element]) -> list[str]:
    uids = set(filter(None, map(_case_uid, removed)))
    if not uids:
        return []
    bindings = project.binding_units.units_that_may_hold("case_uid", uids)
    paths = [unit.path for unit in bindings if unit.fields.get("case_uid") in uids]
    return [f"the bindings stay, and `validate` warns until you delete them: {listed(paths)}"] if paths else []
