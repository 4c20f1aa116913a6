"""The range walk against a slow, obvious model, on histories with merges and dates in no order."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fixtures.repo import Repo
from tests.support.histories import expected, import_history, random_history
from tests.support.in_process import quickened
from tests.support.shop import impact, states_in


@pytest.mark.parametrize("tracked", [False, True])
@settings(max_examples=30)
@given(seed=st.integers(0, 2**32))
def test_states_agree_with_the_model(tmp_path_factory, tracked, seed):
    random = Random(seed)
    commits = random_history(random, random.randrange(4, 30), tracked=tracked)
    repo = quickened(Repo.init(tmp_path_factory.mktemp("history")))
    import_history(repo, commits)
    heads = [n for n, commit in enumerate(commits) if not any(thing.broken for thing in commit.state.values())]
    for head in heads[-3:]:
        base = random.randrange(len(commits))
        report = impact(repo, "--base", f"c{base}", "--head", f"c{head}")
        allowed, commit_count, rejected = expected(commits, base, head)
        found = states_in(report)
        assert found.keys() == allowed.keys()
        assert {pair: state for pair, state in found.items() if state not in allowed[pair]} == {}
        assert (report["commit_count"], len(report["rejected_trailers"])) == (commit_count, rejected)
