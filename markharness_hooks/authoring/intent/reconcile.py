"""Brings a project in line with an Intent, or refuses it with all its problems."""

from typing import NamedTuple

from markharness_hooks.authoring.elements import Element, Tree
from markharness_hooks.authoring.intent.consistency import consistency_problems
from markharness_hooks.authoring.intent.diagnostics import IGNORED_KEY, IntentRefused, diagnose, findings_of
from markharness_hooks.authoring.intent.entries import read_intent
from markharness_hooks.authoring.intent.matching import match
from markharness_hooks.authoring.intent.values import apply_values
from markharness_hooks.authoring.saving import Saved, save
from markharness_hooks.authoring.working_copy import WorkingCopy
from markharness_hooks.model.findings import Finding


class Reconciled(NamedTuple):
    saved: list[Saved]
    unchanged: list[Element]
    warnings: list[Finding]


def reconcile(copy: WorkingCopy, name: str, data: bytes) -> Reconciled:
    """`name` is what to call the Intent in a problem's place."""
    entries, problems = read_intent(data)
    tree = Tree(copy.project)
    if entries:
        tree.require_whole()
    problems += match(entries, tree, copy)
    problems += apply_values(entries, tree, copy)
    problems += consistency_problems(entries, tree, copy)
    diagnostics = diagnose(name, data, problems)
    if any(problem.rule != IGNORED_KEY for problem in problems):
        raise IntentRefused(diagnostics)
    listed = [entry.element for entry in entries if entry.element]
    saved = save(copy, dict.fromkeys([*listed, *tree]))
    changed = {each.element for each in saved}
    return Reconciled(saved, [element for element in listed if element not in changed], findings_of(diagnostics))
