"""What a range could otherwise hide: a base that moved on, relaxed settings, a moved project, a deleted binding."""

import pytest

from tests.support.shop import A_UID, A, B, R, change_case, change_requirement, findings, rules, states, trailer
from tests.support.tracked import DOCUMENT, LABEL, TESTS, TRACK, shorten_window, start_from


def on_main(repo, edit):
    repo.git("switch", "--quiet", "main")
    edit(repo)
    repo.commit("Meanwhile")
    repo.git("switch", "--quiet", "work")


def add_case(repo):
    text = repo.read("A").replace("id: valid-card", "id: gift-card").replace("01K5A", "01K5B")
    repo.write(".markharness/knowledge/features/checkout/pay/gift-card/scenario.yml", text)


@pytest.mark.parametrize(
    ("edit", "deed"),
    [
        (change_case, f"changed `{A}`"),
        (lambda repo: repo.edit("R", "label: ", "label: New "), f"changed `{R}`"),
        (add_case, "added `tc-checkout-pay-gift-card`"),
    ],
)
def test_the_base_has_since_changed_a_reviewed_pair(quick, edit, deed):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A), trailer(R, B))
    on_main(quick, edit)

    [finding] = findings(quick, "alignment")
    assert (finding["rule"], finding["severity"]) == ("base-changed", "warning")
    assert f"`main` has since {deed}" in finding["message"]


@pytest.mark.parametrize("edit", [change_requirement, lambda repo: repo.edit("SOURCE", "30 days", "20 days")])
def test_the_same_edit_or_an_unrelated_one_on_the_base_is_no_warning(quick, edit):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A), trailer(R, B))
    on_main(quick, edit)

    assert rules(quick, "alignment") == []


def test_the_base_has_since_changed_a_tracked_test(tracked):
    tracked.edit(DOCUMENT, "by email", "by post")
    tracked.commit("Edit", trailer("REQ-2", LABEL))
    on_main(tracked, lambda repo: repo.edit(TESTS, "order=7", "order=8"))

    assert rules(tracked, "alignment") == ["warning[base-changed]"]


@pytest.mark.parametrize(
    "settings",
    [
        "rules: {unconfirmed-pair: off, config-changed: off, weakened-settings: off}",
        "rules: {unconfirmed-pair: warning}",
        "ignore_fields: [description]",
    ],
)
def test_settings_that_let_the_range_pass_are_a_warning_that_they_cannot_lower(quick, settings):
    """MH-6"""
    change_requirement(quick)
    quick.write("CONFIG", settings)
    quick.commit()

    [finding] = [each for each in findings(quick, "alignment") if each["rule"] == "weakened-settings"]
    assert (finding["severity"], finding["path"]) == ("warning", ".markharness/hooks.yml")
    assert f"lets through 2 errors: [unconfirmed-pair] `{R}` changed" in finding["message"]


@pytest.mark.parametrize("settings", ["", TRACK.replace("tests/**", "tests/other/**"), f"{TRACK}  keys: 'X-\\d+'\n"])
def test_so_is_tracking_less(tracked, settings):
    shorten_window(tracked)
    tracked.write("CONFIG", settings)
    tracked.commit()

    assert "warning[weakened-settings]" in rules(tracked, "alignment")


def test_so_is_switching_off_a_rule_of_another_check(quick):
    quick.edit("FEATURE", "axis: [", "axis: [unknown, ")
    quick.write("CONFIG", "rules: {unknown-axis: off}")
    quick.commit()

    assert "warning[weakened-settings]" in rules(quick, "check")


def test_settings_that_change_no_verdict_are_only_noted(quick):
    change_requirement(quick)
    quick.write("CONFIG", "rules: {new-case: off}")
    quick.commit()

    assert set(rules(quick, "alignment")) == {"error[unconfirmed-pair]", "note[config-changed]"}


def test_a_moved_project_is_compared_with_its_old_place(quick):
    change_requirement(quick)
    quick.file("app").mkdir()
    quick.git("mv", ".markharness", "docs", "app")
    quick.commit()

    assert states(quick) == {(R, A): "unconfirmed", (R, B): "unconfirmed"}
    assert rules(quick, "alignment") == ["error[unconfirmed-pair]"] * 2


def test_so_is_a_tracked_project_that_moved_with_its_files(tracked):
    tracked.edit(DOCUMENT, "by email", "by post")
    tracked.file("app").mkdir()
    tracked.git("mv", ".markharness", "docs", "tests", "app")
    tracked.commit()

    assert states(tracked) == {("REQ-2", LABEL): "unconfirmed"}


def test_so_is_one_that_moved_away_from_its_files(tracked):
    tracked.file("app").mkdir()
    tracked.git("mv", ".markharness", "docs", "tests", "app")
    tracked.git("branch", "--force", "main", tracked.commit())
    tracked.git("mv", "app/.markharness", ".")
    tracked.write("CONFIG", TRACK.replace('["', '["app/'))
    tracked.edit(f"app/{DOCUMENT}", "by email", "by post")
    tracked.commit()

    assert states(tracked) == {("REQ-2", f"app/{LABEL}"): "unconfirmed"}


@pytest.mark.parametrize("mode", [None, "manual"])
def test_a_binding_that_no_longer_asks_for_a_test_is_a_warning(quick, mode):
    quick.run("binding", "set", "--case", A, "--mode", "automated")
    path = f".markharness/bindings/{A_UID}.yml"
    start_from(quick, {})
    if mode:
        quick.edit(path, "automated", mode)
    else:
        quick.remove(path)
    quick.commit()

    assert [(each["rule"], each["path"]) for each in findings(quick, "alignment")] == [("removed-binding", path)]
