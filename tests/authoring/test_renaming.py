import json

import pytest

from tests.authoring.intents import HEADER, assert_valid, events, fields, files_of, uid
from tests.support.shop import A, R, impact, states_in
from tests.support.tracked import LAST_DAY, shorten_window

RENAME = ("knowledge", "rename")


def test_a_rename_keeps_the_uid_and_is_no_change_of_content(quick):
    before = files_of(quick)
    preview = quick.run(*RENAME, "checkout", "purchase", "--check")
    assert (preview.code, files_of(quick)) == (1, before)
    result = quick.run(*RENAME, "checkout", "purchase")
    assert result.out == preview.out.replace("would update", "updated")
    assert A in result.out
    assert quick.run(*RENAME, "requirement", R, "payment").code == 0
    assert (fields(quick, "BEHAVIOR")["feature"], fields(quick, "R")["id"]) == ("purchase", "payment")
    assert events(quick, uid("F1")) == ["issued checkout", "renamed checkout purchase"]
    assert_valid(quick)
    assert states_in(impact(quick, "--worktree")) == {}


@pytest.mark.parametrize("new", ["accepted", "checkout/pay/accepted", "tc-checkout-pay-accepted"])
def test_the_new_name_may_be_spelt_like_the_old(quick, new):
    assert quick.run(*RENAME, A, new).code == 0
    assert fields(quick, "features/checkout/pay/accepted/scenario.yml")["uid"] == uid("S1")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (A, "declined-card", "is already used by"),
        (A, "refunds/request/valid-card", "a rename cannot move"),
        (R, "../Card", "cannot be an id"),
        ("card-paymnt", "payment", "did you mean `card-payment`?"),
    ],
)
def test_a_refused_rename_writes_nothing(quick, old, new, cause):
    before = files_of(quick)
    result = quick.run(*RENAME, old, new)
    assert (result.code, files_of(quick)) == (1, before)
    assert cause in result.err


@pytest.mark.parametrize(
    "words", ["knowledge move a b", "knowledge remvoe a", "knowlege remove a", "knowledge reconcile - --prun"]
)
def test_a_typo_never_leads_to_a_command_that_deletes(quick, words):
    result = quick.run(*words.split())
    assert result.code == 2
    assert "help: see `markharness-hooks" in result.err


def test_what_is_tracked_in_place_is_told_apart_from_a_typo(tracked):
    tracked.write("intent.json", json.dumps(HEADER | {"features": [{"id": "returns", "contributes_to": ["REQ-1"]}]}))
    for words in (
        [*RENAME, "REQ-1", "req-9"],
        ["knowledge", "remove", LAST_DAY],
        ["knowledge", "reconcile", "intent.json"],
        ["binding", "set", "--case", LAST_DAY, "--mode", "manual"],
    ):
        result = tracked.run(*words)
        assert (result.code, "is tracked in place" in result.err) == (1, True), result.err


def test_a_scope_from_the_impact_says_that_it_leaves_tracked_cases_out(tracked):
    shorten_window(tracked)
    tracked.commit()
    result = tracked.run("release", "scope", "set", "--release", "v1", "--from-impact", "main")
    assert (result.code, f"leaves out `{LAST_DAY}`" in result.err) == (0, True)
