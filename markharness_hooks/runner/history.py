"""Walks a range by tree diffs, from its head backwards, and caches what each commit shows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markharness_hooks.analysis.changes import Comparison, compared_with
from markharness_hooks.analysis.confirmations import CommitFacts, commit_facts
from markharness_hooks.analysis.targets import Rejection, Review
from markharness_hooks.formats.trailers import Message
from markharness_hooks.model.history import WORKTREE, Commit
from markharness_hooks.progress import progress
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.store.cache import encoded

_OUTCOME_TYPES = {"Review": Review, "Rejection": Rejection}


def facts_of(project: Snapshot, commits: Sequence[Commit], messages: Mapping[str, Message]) -> dict[str, CommitFacts]:
    """`project` is at the last of `commits`."""
    cache, config = project.library.cache, project.config
    settings = json.dumps(
        [project.root, config.granularity, config.ignore_fields, config.seal, config.trailer_style, config.track]
    )
    # A graft, or the edge of a shallow clone, gives a commit other parents than its own.
    keys = {commit.id: f"commit {commit.id} {' '.join(commit.parents)} {settings}" for commit in commits}
    stored = cache.get_each(keys.values())
    facts = {commit: _restored(stored[key]) for commit, key in keys.items() if key in stored}
    unknown = [commit for commit in reversed(commits) if commit.id not in facts]
    with progress("Reading commits", len(unknown)) as advance:
        for commit, comparisons in _walk(project, unknown, {commit.id: commit.tree for commit in commits}):
            facts[commit.id] = commit_facts(messages[commit.id], comparisons)
            if commit.id != WORKTREE and not project.files.repository.objects.on_disk:
                cache.put(keys[commit.id], encoded(_plain(facts[commit.id])))
            advance(1)
    return facts


def _walk(
    project: Snapshot, commits: Sequence[Commit], known_trees: Mapping[str, str]
) -> Iterator[tuple[Commit, list[Comparison]]]:
    """Each commit against each of its parents. One snapshot is moved along; none is ever loaded whole."""
    trees = project.files.trees
    parent_trees = [[known_trees.get(p or "") or trees.of_commit(p) for p in c.parents or (None,)] for c in commits]
    steps = []
    tree = project.files.tree
    for commit, parents in zip(commits, parent_trees, strict=True):
        steps += [(tree, commit.tree), *((commit.tree, parent) for parent in parents)]
        tree = parents[-1]
    diffs = trees.diff_each(steps)
    if diffs:
        project.prepare(diffs)
    next_diff = iter(diffs).__next__
    here = project
    for commit, parents in zip(commits, parent_trees, strict=True):
        if jump := next_diff():
            here = here.at(here.files.of_tree(commit.tree), jump)
        comparisons = [compared_with(here, parent, next_diff()) for parent in parents]
        yield commit, comparisons
        here = comparisons[-1].before


def _plain(facts: CommitFacts) -> dict[str, Any]:
    """The cache takes only built-in types, so each outcome is stored with the name of its own."""
    outcomes = [(type(outcome).__name__, outcome._asdict()) for outcome in facts.outcomes]
    return facts._asdict() | {"outcomes": outcomes}


def _restored(stored: dict[str, Any]) -> CommitFacts:
    outcomes = [_OUTCOME_TYPES[name](**fields) for name, fields in stored.pop("outcomes")]
    return CommitFacts(outcomes, **stored)
