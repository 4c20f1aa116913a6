"""The problems that show only once every entry of an Intent has its values and its place."""

from collections import defaultdict
from collections.abc import Iterator

from markharness_hooks.authoring.disk.confined import parents
from markharness_hooks.authoring.elements import Element, Tree
from markharness_hooks.authoring.intent.entries import IntentEntry
from markharness_hooks.authoring.working_copy import UNIGNORE, WorkingCopy
from markharness_hooks.formats.knowledge.feature_unit import unknown_uses
from markharness_hooks.model.errors import Refused
from markharness_hooks.model.problems import Problem
from markharness_hooks.text import did_you_mean, listed, quoted

_CONFLICT = "conflicting_existing_value"
_Entries = dict[Element, IntentEntry]


def consistency_problems(entries: list[IntentEntry], tree: Tree, copy: WorkingCopy) -> list[Problem]:
    listed_as = {entry.element: entry for entry in entries if entry.element}
    placed = {element: entry for element, entry in listed_as.items() if element.is_placed_anew}
    # One problem for each element, since a taken id is mostly a taken folder and a taken case id too.
    clashes = dict(_case_id_clashes(placed, tree))
    clashes.update(_folder_clashes(placed, tree, copy))
    clashes.update(_id_clashes(placed, tree, copy))
    return [*clashes.values(), *_redundant_prefixes(placed), *_unknown_procedures(listed_as, tree)]


def _id_clashes(placed: _Entries, tree: Tree, copy: WorkingCopy) -> Iterator[tuple[Element, Problem]]:
    holders = defaultdict(list)
    for element in tree:
        holders[element.kind, element.parent, element.id].append(element)
    ignored = defaultdict(list)
    for record in copy.ignored_records:
        ignored[record.kind, record.fields.get("id")].append(record.path)
    for element, entry in placed.items():
        taken = f"the id {quoted(element.id)} is already used by"
        for other in holders[element.kind, element.parent, element.id]:
            if other is not element:
                message = f"{taken} {quoted((other.stored or other).path)}"
                yield element, entry.problem(_CONFLICT, message, "choose another id, or rename that one too", "id")
        for path in ignored[element.kind, element.id]:
            if path.startswith(f"{element.scope_folder}/"):
                message = f"{taken} {quoted(path)}, which Git ignores"
                yield element, entry.problem(_CONFLICT, message, f"choose another id, or {UNIGNORE}", "id")


def _folder_clashes(placed: _Entries, tree: Tree, copy: WorkingCopy) -> Iterator[tuple[Element, Problem]]:
    arriving = {each: each.path for each in placed if not each.stored or each.stored.path != each.path}
    staying = [element.path for element in tree if element not in arriving]
    staying += [record.path for record in copy.ignored_records]
    # The shallowest file comes last, and so names a folder's owner. Some disks ignore letter case.
    staying.sort(key=lambda path: -path.count("/"))
    owners = {folder.casefold(): path for path in staying for folder in parents(path)} if arriving else {}
    blocked = set()
    for element, path in arriving.items():
        if element.parent in blocked:
            blocked.add(element)
            continue
        try:
            copy.writes.read(path)
        except Refused as refusal:
            blocked.add(element)
            yield element, placed[element].problem(_CONFLICT, refusal.message, refusal.help, "id")
            continue
        if owner := owners.get(element.folder.casefold()):
            blocked.add(element)
            message = f"the folder for {quoted(element.id)} is taken by {quoted(owner)}"
            help = "choose another id, or give that folder another name; a folder need not be named after its id"
            yield element, placed[element].problem(_CONFLICT, message, help, "id")
    free = {path: element for element, path in arriving.items() if element not in blocked}
    ignored = {free[path] for path in copy.would_be_ignored(free)}
    for element in ignored:
        if element.parent not in ignored:
            message = f"Git would ignore {quoted(element.path)}, so it would never be committed"
            yield element, placed[element].problem(_CONFLICT, message, f"choose another id, or {UNIGNORE}", "id")


def _case_id_clashes(placed: _Entries, tree: Tree) -> Iterator[tuple[Element, Problem]]:
    """Ids may hold `-`, so `a-b/c/d` and `a/b-c/d` make the same case id."""
    first: dict[str | None, Element] = {}
    for scenario in tree.of_kind["scenario"]:
        other = first.setdefault(scenario.case_id, scenario)
        if other is not scenario and other.name != scenario.name:
            culprit = next((each for each in (*scenario.lineage, *other.lineage) if each in placed), None)
            if culprit:
                message = f"{listed((other.name, scenario.name))} would share the case id `{scenario.case_id}`"
                help = "choose another id, so that a trailer can tell the cases apart"
                yield culprit, placed[culprit].problem("duplicate_case_id", message, help, "id")


def _redundant_prefixes(placed: _Entries) -> Iterator[Problem]:
    for element, entry in placed.items():
        prefix = f"{element.parent.id}-" if element.parent else ""
        if element.kind == "scenario" and not element.stored and element.id.startswith(prefix):
            message = f"the id starts with {quoted(prefix)}, which the case id already holds"
            yield entry.problem("redundant_prefix", message, f"write {quoted(element.id.removeprefix(prefix))}", "id")


def _unknown_procedures(listed_as: _Entries, tree: Tree) -> Iterator[Problem]:
    for scenario in tree.of_kind["scenario"]:
        behavior = scenario.lineage[1]
        entry, behavior_entry = listed_as.get(scenario), listed_as.get(behavior)
        if not behavior_entry or "procedures" in behavior_entry.faulty or (entry and "phases" in entry.faulty):
            continue
        known = behavior.fields["procedures"]
        for route, name in unknown_uses(scenario.fields, behavior.fields):
            message = f"the behavior {quoted(behavior.id)} has no procedure {quoted(name)}"
            help = did_you_mean(name, known, "define it under the behavior's `procedures`")
            if entry and "phases" in entry.given:
                yield entry.problem("invalid_procedure_reference", message, help, *route)
            elif entry and scenario.is_placed_anew:
                yield entry.problem("invalid_procedure_reference", f"{message}, which this scenario uses", help, "uid")
            elif behavior.differs("procedures"):
                message = f"the scenario {quoted(scenario.id)} still uses the procedure {quoted(name)}"
                help = "keep it in this list, which replaces the old one, or give the scenario new `phases`"
                yield behavior_entry.problem("invalid_procedure_reference", message, help, "procedures")
