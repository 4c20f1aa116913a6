"""`status` against a slow, obvious model, on histories with merges, squashes and renames."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fixtures.repo import Repo
from tests.support.histories import (
    REQUIREMENTS,
    ancestors,
    content,
    import_history,
    linked_pairs,
    name_of,
    random_history,
    resolved_pair,
)
from tests.support.in_process import quickened


def with_squashes(random, commits):
    """Some merges lose their second parent, and take over its branch's trailers."""
    commits = list(commits)
    for number, commit in enumerate(commits):
        if len(commit.parents) == 2 and random.random() < 0.3:
            first, second = commit.parents
            squashed = sorted(ancestors(commits, second) - ancestors(commits, first))
            trailers = [trailer for each in squashed for trailer in commits[each].trailers]
            commits[number] = commit._replace(parents=(first,), trailers=trailers)
    return commits


def standing_reviews(commits, at, left_out):
    """For each pair, the commits whose trailers stand at the commit `at`."""
    history = ancestors(commits, at) - left_out
    found = {}
    for number in history:
        commit = commits[number]
        later = [commits[each].state for each in history if number in ancestors(commits, each)]
        for trailer in commit.trailers:
            pair = resolved_pair(commits, commit, trailer)
            if pair and all(content(state, key) == content(commit.state, key) for state in later for key in pair):
                found.setdefault(pair, set()).add(number)
    return found


def expected_status(commits, head, left_out):
    """Plays the first-parent line forwards. For each pair: its state, last changes, agreement and reviews."""
    line = [head]
    while commits[line[0]].parents:
        line.insert(0, commits[line[0]].parents[0])
    last_change = {}
    agreed_at = {}
    for parent, number in zip([None, *line], line, strict=False):
        if number in left_out:
            continue
        before, after = ({} if parent is None else commits[parent].state), commits[number].state
        changed = {key for key in after if content(before, key) != content(after, key)}
        last_change |= dict.fromkeys(changed, number)
        for requirement, case in linked_pairs(after):
            if (
                requirement in changed
                and requirement in before
                and case in before
                and requirement in before[case].links
            ):
                agreed_at.setdefault((requirement, case), parent)
        reviewed = standing_reviews(commits, number, left_out)
        for requirement, case in list(agreed_at):
            if case in changed or (requirement, case) in reviewed:
                del agreed_at[requirement, case]

    reviewed = standing_reviews(commits, head, left_out)
    now = commits[head].state
    expected = {}
    for pair in linked_pairs(now):
        state = "unreviewed"
        if pair in reviewed:
            state = "reviewed"
        elif pair in agreed_at:
            state = "suspect"
        facts = state, *map(last_change.get, pair), agreed_at.get(pair)
        expected[tuple(name_of(now, key) for key in pair)] = facts, reviewed.get(pair, {None})
    return expected


def with_plain_requirements(commits, tracked):
    """The model does not know when one that was unreadable, or has a new key and new text, counts as a new one."""
    plain = {"broken": False, "name": 0} if tracked else {"broken": False}
    states = (
        {key: thing._replace(**plain) if key in REQUIREMENTS else thing for key, thing in commit.state.items()}
        for commit in commits
    )
    return [commit._replace(state=state) for commit, state in zip(commits, states, strict=True)]


@pytest.mark.parametrize("tracked", [False, True], ids=["yaml", "tracked"])
@settings(max_examples=10)
@given(seed=st.integers(0, 2**32))
def test_status_agrees_with_the_model(tmp_path_factory, tracked, seed):
    random = Random(seed)
    commits = random_history(random, random.randrange(10, 50), tracked=tracked)
    commits = with_squashes(random, with_plain_requirements(commits, tracked))
    repo = quickened(Repo.init(tmp_path_factory.mktemp("history")))
    import_history(repo, commits)
    ids = repo.git("rev-parse", *(f"c{number}" for number in range(len(commits)))).split()
    numbers = {commit: number for number, commit in enumerate(ids)}

    def number_of(entry):
        return entry and numbers[entry["commit"]]

    heads = [n for n, commit in enumerate(commits) if not any(thing.broken for thing in commit.state.values())]
    for head, since in zip(heads[-3:], (None, random.randrange(len(commits)), None), strict=False):
        options = [] if since is None else ["--since", f"c{since}"]
        report = repo.run("status", "--format=json", "--at", f"c{head}", *options).json
        left_out = set() if since is None else ancestors(commits, since)
        expected = expected_status(commits, head, left_out)
        assert len(report["pairs"]) == len(expected)
        for pair in report["pairs"]:
            facts, reviews = expected[pair["requirement_id"], pair["case_id"]]
            changes = number_of(pair["requirement_changed"]), number_of(pair["case_changed"])
            assert (pair["state"], *changes, numbers.get(pair["agreed_at"])) == facts
            assert number_of(pair["review"]) in reviews
