"""What counts as a change, and what each kind of pair is told."""

import pytest

from tests.support.contracts import assert_matches_contract
from tests.support.shop import (
    A_UID,
    R_UID,
    A,
    B,
    R,
    change_case,
    change_requirement,
    findings,
    impact,
    rules,
    states,
    trailer,
)

NEW_REQUIREMENT = ".markharness/knowledge/requirements/gift-card/requirement.yml"
NEW_CASE = ".markharness/knowledge/features/checkout/pay/gift/scenario.yml"
C = "tc-checkout-pay-gift"


def add_case(repo, links="", uid="uid: 01K5A0000000000000000000S9\n"):
    phases = "phases: [{steps: [{action: Pay.}], results: [Paid.]}]"
    repo.write(NEW_CASE, f"id: gift\nbehavior: pay\nlabel: Gift\ndescription: Gift\n{phases}\n{links}{uid}")


def add_requirement(repo):
    repo.write(
        NEW_REQUIREMENT, "id: gift-card\nsource: native\nlabel: Gift\naxis: []\nuid: 01K5A0000000000000000000R9\n"
    )


def make_base(repo):
    repo.commit()
    repo.git("branch", "--force", "main")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("R", "id: card-payment", "# A comment\nid: pay-by-card"),
        ("R", "label: Card payment", "label: 'Card   payment'"),
        ("R", "by card. A", "by card.\n\n  A"),
        ("R", "axis: []", "axis: []\nrelated_issues: [SHOP-1]"),
        ("A", "label: Valid card", "label: Good card"),
        ("A", "The card is accepted.", "It is accepted."),
        ("A", "id: valid-card", "id: good-card"),
        ("A", "- use: open-cart", "- action: Sign in.\n      - action: Open the cart."),
        ("BEHAVIOR", "procedures:", "procedures:\n  unused: {steps: [Nothing.]}"),
        ("EXTERNAL", "source_revision: 9", "source_revision: a"),
        ("EXTERNAL", "axis: []", "axis: [ui]"),
    ],
)
def test_edits_that_are_no_change(quick, path, old, new):
    quick.edit(path, old, new)
    quick.commit()
    assert states(quick) == {}
    assert quick.run("alignment") == (0, "", "")


def test_moving_folders_is_no_change_and_is_shown(quick):
    quick.git("mv", ".markharness/knowledge/requirements/card-payment", ".markharness/knowledge/requirements/cards")
    quick.git("mv", ".markharness/knowledge/features/checkout", ".markharness/knowledge/features/till")
    quick.commit()
    report = impact(quick)
    assert (report["requirements"], report["changed_features"]) == ([], [])
    assert [rename["kind"] for rename in report["renames"]] == ["feature", "requirement"]


def test_an_edit_after_a_rename_is_seen(quick):
    quick.edit("R", "id: card-payment", "id: cards")
    make_base(quick)
    change_requirement(quick)
    quick.commit()
    assert states(quick) == {("cards", A): "unconfirmed", ("cards", B): "unconfirmed"}


def test_editing_a_procedure_changes_every_case_that_uses_it(quick):
    quick.edit("BEHAVIOR", "Sign in.", "Log in.")
    quick.commit()
    assert states(quick) == {(R, A): "unconfirmed", (R, B): "unconfirmed"}
    assert {each["path"].rpartition("/")[2] for each in findings(quick, "alignment")} == {"behavior.yml"}


def test_switching_source_is_a_change(quick):
    quick.write("EXTERNAL", "id: refund-window\nsource: native\nlabel: W\naxis: []\nuid: 01K5A0000000000000000000R3\n")
    quick.commit()
    assert list(states(quick).values()) == ["unconfirmed"]


def test_ignore_fields_replaces_the_default(quick):
    quick.write("CONFIG", "ignore_fields: [axis]\n")
    quick.edit("R", "axis: []", "axis: [ui]")
    quick.commit()
    assert states(quick) == {}
    quick.edit("R", "axis:", "related_issues: [SHOP-1]\naxis:")
    quick.commit()
    assert len(states(quick)) == 2


def test_a_changed_feature_lists_its_requirement_without_cases(quick):
    quick.write(".markharness/knowledge/features/checkout/notes.txt", "Notes")
    quick.commit()
    [requirement] = impact(quick)["requirements"]
    assert (requirement["requirement_id"], requirement["spec_changed"], requirement["cases"]) == (R, False, [])


def test_a_scenarios_links_replace_the_features(quick):
    quick.edit("A", "uid:", "requirement_uids: [01K5A0000000000000000000R2]\nuid:")
    make_base(quick)
    change_requirement(quick)
    quick.commit()
    assert states(quick) == {(R, B): "unconfirmed"}


def test_a_new_case_only_warns(quick):
    add_case(quick)
    quick.commit()
    assert states(quick) == {(R, C): "unconfirmed"}
    assert rules(quick, "alignment") == ["warning[new-case]"]


def test_a_new_requirement_on_old_cases_is_an_error(quick):
    add_requirement(quick)
    quick.edit("A", "uid:", f"requirement_uids: [{R_UID}, 01K5A0000000000000000000R9]\nuid:")
    quick.commit()
    assert rules(quick, "alignment") == ["error[unconfirmed-pair]"]


def test_pairs_with_both_sides_new_get_one_note(quick):
    add_requirement(quick)
    add_case(quick, "requirement_uids: [01K5A0000000000000000000R9]\n")
    quick.commit()
    assert rules(quick, "alignment") == ["note[new-pairs]"]


def test_a_followed_up_pair_warns_and_fails_only_on_request(quick):
    change_requirement(quick), change_case(quick, "A"), change_case(quick, "B")
    quick.commit()
    assert rules(quick, "alignment") == ["warning[followed-up-pair]"] * 2
    assert [quick.run(*c).code for c in (["alignment"], ["impact"], ["impact", "--fail-on-findings"])] == [0, 0, 1]


def test_links_and_removals(quick):
    quick.edit("A", "uid:", "requirement_uids: [01K5A0000000000000000000R2]\nuid:")
    quick.remove("B")
    add_requirement(quick)
    quick.commit()
    assert rules(quick, "alignment") == [
        *("warning[removed-link]", "warning[removed-case]"),
        *("warning[untested-requirement]", "warning[untested-requirement]", "note[added-link]"),
    ]


def test_unlinking_a_changed_pair_is_never_silent(quick):
    change_requirement(quick)
    quick.edit("FEATURE", R_UID, "")
    change_case(quick)
    quick.commit()
    assert rules(quick, "alignment") == ["warning[removed-link]"] * 2 + ["warning[untested-requirement]"]
    assert [case["case_id"] for case in impact(quick)["cases_without_requirement"]] == [A]


def test_a_report_says_which_links_lead_nowhere(quick):
    quick.edit("R", "uid:", "# uid:"), change_requirement(quick), quick.commit()
    assert impact(quick)["dangling_links"] == [R_UID]
    assert "those pairs are not here" in quick.run("impact").out


def test_a_case_without_a_uid_is_matched_by_id_and_cannot_be_confirmed(quick):
    add_case(quick, uid="")
    make_base(quick)
    quick.edit(NEW_CASE, "Pay.", "Pay twice.")
    quick.commit("Edit", trailer(R, C))
    [finding] = findings(quick, "alignment")
    assert finding["rule"] == "unconfirmed-pair"
    assert "validate --fix" in finding["help"]
    assert "Spec-Reviewed" not in finding["help"]


def test_gaining_a_uid_is_no_change(quick):
    add_case(quick, uid="")
    make_base(quick)
    add_case(quick)
    quick.commit()
    assert quick.run("alignment") == (0, "", "")


def test_a_change_cannot_hide_behind_a_missing_uid(quick):
    change_case(quick)
    quick.commit("Edit", trailer(R, A))
    quick.edit("A", "uid:", "# uid:"), quick.commit()
    change_case(quick, word="unread"), quick.commit()
    quick.edit("A", "# uid:", "uid:"), quick.commit()
    assert states(quick) == {(R, A): "unconfirmed"}


@pytest.mark.parametrize("targets", [(A, R), (R_UID, A_UID), (R_UID.lower(), A_UID.upper()), (A,), (A_UID,)])
def test_targets_are_ids_or_uids_in_either_order(quick, targets):
    change_case(quick)
    quick.commit("Edit", trailer(*targets))
    assert states(quick) == {(R, A): "confirmed"}


def test_a_confirmation_follows_a_rename_and_not_the_id(quick):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A))
    quick.edit("A", "id: valid-card", "id: good-card")
    quick.edit("B", "id: declined-card", "id: valid-card")
    quick.commit()
    assert states(quick) == {(R, "tc-checkout-pay-good-card"): "confirmed", (R, A): "unconfirmed"}


def test_change_and_change_back_voids_and_a_later_trailer_confirms_again(quick):
    change_case(quick)
    quick.commit("Edit", trailer(R, A))
    change_requirement(quick)
    voiding = quick.commit()
    quick.git("revert", "--no-edit", "HEAD")
    assert states(quick) == {(R, A): "unconfirmed"}
    assert [each["voided_by"] for each in impact(quick)["void_trailers"]] == [voiding]
    assert rules(quick, "trailers") == ["warning[void-trailer]"]
    quick.commit("Confirm", trailer(R, A))
    assert states(quick) == {(R, A): "confirmed"}
    assert rules(quick, "check") == ["note[void-trailer]"]


def test_a_trailer_for_an_unchanged_pair_is_valid(quick):
    quick.commit("Confirm merged work", trailer(R, A))
    assert quick.run("check") == (0, "", "")
    assert [each["case_id"] for each in impact(quick)["other_confirmations"]] == [A]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (trailer("card-paymnet", A), "did you mean `card-payment`?"),
        (trailer(R, "tc-checkout-pay-valid-crad"), f"did you mean `{A}`?"),
        (trailer("free-shipping", A), "is not linked to"),
        (trailer(A, B), "two cases"),
        (trailer(R, "free-shipping"), "two requirements"),
        (f"Spec-Reviewed: requirement={A} case={R}", "no requirement is called"),
    ],
)
def test_a_rejected_trailer_is_an_error_in_a_message_and_a_warning_in_history(quick, line, words):
    quick.write(".git/message", f"Edit\n\n{line}\n")
    written = quick.run("trailers", ".git/message")
    quick.commit("Edit", line)
    history = quick.run("trailers")
    assert (written.code, history.code) == (1, 0)
    assert words in written.out
    assert words in history.out
    assert "warning[rejected-trailer]" in history.out


def test_a_file_that_is_broken_at_the_merge_base_never_earns_followed_up(quick):
    good = quick.read("A")
    quick.write("A", "[")
    make_base(quick)
    quick.write("A", good)
    change_requirement(quick)
    quick.commit()
    assert states(quick)[R, A] == "unconfirmed"
    assert "warning[unreadable-history]" in rules(quick, "alignment")


def test_a_file_that_is_broken_in_a_middle_commit_warns_and_voids(quick):
    change_case(quick)
    quick.commit("Edit", trailer(R, A))
    quick.write("R", "<<<<<<< HEAD\n")
    broken = quick.commit()
    quick.git("revert", "--no-edit", "HEAD")
    assert states(quick) == {(R, A): "unconfirmed"}
    assert [file["commit"] for file in impact(quick)["unreadable_files"]] == [broken]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("A", "phases:", "phases: ["),
        ("A", "label: Valid card\n", ""),
        ("A", "use: open-cart", "use: nothing"),
        ("A", "S1", "S2"),
        ("A", "id: valid-card", "id: declined-card"),
        ("A", "uid:", "requirement_uid: [01K5A0000000000000000000R2]\nuid:"),
        ("R", "id: card-payment", "id: free-shipping"),
    ],
)
@pytest.mark.parametrize("command", ["impact", "alignment"])
def test_a_problem_at_head_that_could_change_a_verdict_is_exit_2(quick, command, path, old, new):
    quick.write("CONFIG", "rules:\n  yaml-syntax: off\n")
    quick.edit(path, old, new)
    quick.commit()
    result = quick.run(command)
    assert (result.code, result.out) == (2, "")
    assert quick.file(path).relative_to(quick.path).as_posix() in result.err


@pytest.mark.parametrize(("old", "new"), [("uid:", "owner: QA\nuid:"), ("behavior: pay", "behavior: other")])
def test_other_problems_do_not_stop_a_report(quick, old, new):
    quick.edit("A", old, new)
    change_case(quick)
    quick.commit()
    assert states(quick) == {(R, A): "unconfirmed"}


def test_check_shows_what_it_could_check_and_says_what_it_could_not(quick):
    quick.write("A", "[")
    quick.commit()
    result = quick.run("check", "--format", "json")
    assert result.code == 2
    assert [finding["rule"] for finding in result.json["findings"]] == ["yaml-syntax"]
    assert_matches_contract("findings", result.json)
    assert "no verdict is possible" in result.json["unchecked"]["message"]


def test_worktree_is_one_more_commit_without_trailers(quick):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A), trailer(R, B))
    change_case(quick)
    add_case(quick)
    report = impact(quick, "--worktree")
    assert (report["record_kind"], report["head_commit"]) == ("change_impact_worktree", "worktree")
    assert states(quick, "--worktree") == {(R, A): "followed_up", (R, B): "confirmed", (R, C): "followed_up"}
    assert set(states(quick).values()) == {"confirmed"}
