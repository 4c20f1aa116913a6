"""Walks a range by tree diffs, from its head backwards, and caches what each commit shows."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from markharness_hooks.analysis.changes import Comparison, compared_with
from markharness_hooks.analysis.confirmations import CommitFacts, CommitSummary, summarise_commit
from markharness_hooks.analysis.targets import Rejection, Resolver, Review
from markharness_hooks.formats.trailers import Message, Trailer
from markharness_hooks.model.history import WORKTREE, Commit
from markharness_hooks.progress import progress
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.store.cache import encoded

_OUTCOME_TYPES = {"Review": Review, "Rejection": Rejection}


def facts_of(project: Snapshot, commits: Sequence[Commit], messages: Mapping[str, Message]) -> dict[str, CommitFacts]:
    """`project` is at the last of `commits`."""
    cache, settings = project.library.cache, settings_key(project)
    # A graft, or the edge of a shallow clone, gives a commit other parents than its own.
    keys = {commit.id: f"commit {commit.id} {' '.join(commit.parents)} {settings}" for commit in commits}
    stored = cache.get_each(keys.values())
    summaries = {commit: _from_cache(stored[key]) for commit, key in keys.items() if key in stored}
    unknown = [commit for commit in reversed(commits) if commit.id not in summaries]
    with progress("Reading commits", len(unknown)) as advance:
        for commit, comparisons in walk(project, unknown, {commit.id: commit.tree for commit in commits}):
            summaries[commit.id] = summarise_commit(messages[commit.id], comparisons)
            if commit.id != WORKTREE and _may_cache(project):
                cache.put(keys[commit.id], encoded(_for_cache(summaries[commit.id])))
            advance(1)
    return {
        commit.id: CommitFacts(summaries[commit.id], partial(_find_by_seal, project, commit.tree)) for commit in commits
    }


def _find_by_seal(project: Snapshot, tree: str, trailer: Trailer) -> list[Review]:
    def search() -> list[dict[str, Any]]:
        return [review._asdict() for review in _resolver_at(project, tree).by_seal(trailer)]

    key = f"seal {tree} {trailer.seal} {json.dumps(trailer.targets)} {settings_key(project)}"
    found = project.library.cache.remembered(key, search) if _may_cache(project) else search()
    return [Review(**fields) for fields in found]


@lru_cache(8)
def _resolver_at(project: Snapshot, tree: str) -> Resolver:
    return Resolver(compared_with(project, tree).before)


def walk(
    project: Snapshot, commits: Sequence[Commit], known_trees: Mapping[str, str]
) -> Iterator[tuple[Commit, list[Comparison]]]:
    """Each commit against each of its parents. One snapshot is moved along; none is ever loaded whole."""
    trees = project.files.trees
    parent_trees = []
    steps = []
    tree = project.files.tree
    for commit in commits:
        parents = [known_trees.get(parent) or trees.of_commit(parent) for parent in commit.parents]
        parents = parents or [trees.of_commit(None)]
        parent_trees.append(parents)
        steps.append((tree, commit.tree))
        steps += [(commit.tree, parent) for parent in parents]
        tree = parents[-1]
    all_diffs = trees.diff_each(steps)
    if all_diffs:
        project.prepare(all_diffs)
    diffs = iter(all_diffs)
    here = project
    for commit, parents in zip(commits, parent_trees, strict=True):
        jump = next(diffs)
        if jump:
            here = here.at(here.files.of_tree(commit.tree), jump)
        comparisons = [compared_with(here, parent, next(diffs)) for parent in parents]
        yield commit, comparisons
        here = comparisons[-1].before


def settings_key(project: Snapshot) -> str:
    config = project.config
    return json.dumps(
        [project.root, config.granularity, config.ignore_fields, config.seal, config.trailer_style, config.track]
    )


def _may_cache(project: Snapshot) -> bool:
    """A blob that is read from the working tree may have changed since it was hashed."""
    return not project.files.repository.objects.on_disk


def _for_cache(summary: CommitSummary) -> dict[str, Any]:
    """The cache takes only built-in types, so each outcome is stored with the name of its own."""
    outcomes = [(line, type(outcome).__name__, outcome._asdict()) for line, outcome in summary.outcomes.items()]
    return summary._asdict() | {"outcomes": outcomes}


def _from_cache(stored: dict[str, Any]) -> CommitSummary:
    outcomes = {line: _OUTCOME_TYPES[name](**fields) for line, name, fields in stored.pop("outcomes")}
    return CommitSummary(outcomes, **stored)
