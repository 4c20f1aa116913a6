from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from markharness_hooks import limits
from markharness_hooks.analysis.diffs import differing_runs, shortened_change

items = st.lists(st.sampled_from("abcdef"), max_size=12)


def patched(before, after):
    result = list(before)
    for run in reversed(list(differing_runs(before, after))):
        assert before[run.old] or after[run.new]
        result[run.old] = after[run.new]
    return result


@given(items, items)
def test_the_runs_turn_one_sequence_into_the_other(before, after):
    assert patched(before, after) == after
    with mock.patch.object(limits, "ALIGNED_ITEMS", 0):
        assert patched(before, after) == after


def test_edits_far_apart_in_a_long_file_stay_apart():
    before = [line for number in range(5000) for line in (f"Paragraph {number}", "")]
    after = ["First", *before[1:5000], *before[5002:], "Last"]
    runs = [(before[run.old], after[run.new]) for run in differing_runs(before, after)]
    assert sum(len(old) + len(new) for old, new in runs) == 5


def test_a_long_text_loses_only_what_did_not_change():
    filler = "The shop keeps this sentence. " * 200
    change = shortened_change(f"one {filler}two {filler}three", f"ONE {filler}TWO {filler}THREE")
    assert [word for word in change.after.split() if word.isupper()] == ["ONE", "TWO", "THREE"]
    assert change.before == change.after.replace("ONE", "one").replace("TWO", "two").replace("THREE", "three")
    assert (change.after.count("unchanged characters left out]"), change.is_cut) == (2, False)
    assert len(change.after) < 1000


def test_a_change_that_is_too_long_itself_says_that_it_is_cut():
    change = shortened_change("", "word " * limits.SHOWN_TEXT_CHARACTERS)
    assert (change.before, change.is_cut) == ("", True)
    assert change.after.endswith("[the rest is left out]")
