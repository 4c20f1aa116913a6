"""Seals across rewritten history, with the real commit-msg hook."""

import shutil
import textwrap

import pytest

from tests.support.git_hooks import install_sealing_hook
from tests.support.in_process import quickened
from tests.support.shop import (
    EXTERNAL,
    EXTERNAL_CASE,
    A,
    R,
    change_case,
    change_requirement,
    impact,
    rules,
    states,
    states_in,
    trailer,
    trailers_in,
)

UPSTREAM_FORM = f"Spec-Reviewed: requirement={R} case={A}"


@pytest.fixture(scope="module")
def reviewed_template(shop_template, tmp_path_factory):
    repo = shop_template.beside(shutil.copytree(shop_template.path, tmp_path_factory.mktemp("reviewed") / "shop"))
    install_sealing_hook(repo)
    change_requirement(repo)
    repo.commit("Accept debit cards", trailer(R, A))
    return repo


@pytest.fixture
def reviewed(reviewed_template, tmp_path):
    """The branch changes R, with a trailer for (R, A) that the hook sealed."""
    return quickened(reviewed_template.beside(shutil.copytree(reviewed_template.path, tmp_path / "shop")))


def last_trailers(repo):
    return trailers_in(repo.git("log", "-1", "--format=%B"))


def on_main(repo, edit):
    repo.git("switch", "--quiet", "main")
    edit(repo)
    repo.commit("Other work")


def rebase(repo, edit):
    on_main(repo, edit)
    repo.git("rebase", "--quiet", "main", "work")


def cherry_pick(repo, edit):
    on_main(repo, edit)
    repo.git("switch", "--quiet", "--create", "backport")
    repo.git("cherry-pick", "-x", "work")


def amend(repo, edit):
    edit(repo)
    repo.git("commit", "--quiet", "--all", "--amend", "--no-edit")


def autosquash(repo, edit):
    edit(repo)
    repo.git("commit", "--quiet", "--all", "--fixup=HEAD")
    repo.git("rebase", "--quiet", "--interactive", "--autosquash", "main", env={"GIT_SEQUENCE_EDITOR": "true"})


def github_squash(repo, edit):
    """GitHub's layout, with its line ends, made where no hook runs."""
    edit(repo)
    repo.commit("Polish")
    body = repo.git("log", "--reverse", "--format=* %s%n%n%b", "main..")
    message = f"Debit cards (#7)\n\n{body}\n\n---------\n\nCo-authored-by: Shop QA <qa@quick.example>\n"
    squashed = repo.git("commit-tree", "-p", "main", "HEAD^{tree}", stdin=message.replace("\n", "\r\n"))
    repo.git("reset", "--quiet", "--hard", squashed)


def edit_other_case(repo):
    change_case(repo, "B")


def edit_requirement(repo):
    repo.edit("R", "label: Card payment", "label: Payment by card")


REWRITES = [rebase, cherry_pick, amend, autosquash, github_squash]


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_seal_survives_a_rewrite_that_changes_neither_side(reviewed, rewrite):
    before = reviewed.git("rev-parse", "HEAD")
    rewrite(reviewed, edit_other_case)
    assert before not in reviewed.git("rev-list", "HEAD")
    [pair] = [case for case in impact(reviewed)["requirements"][0]["cases"] if case["case_id"] == A]
    assert (pair["status"], pair["confirmed_by"]["sealed"]) == ("confirmed", True)


@pytest.mark.parametrize("edit", [change_case, edit_requirement])
@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_seal_is_void_after_a_rewrite_that_changes_a_side(reviewed, rewrite, edit):
    [line] = last_trailers(reviewed)
    rewrite(reviewed, edit)
    report = impact(reviewed)
    assert states_in(report)[R, A] != "confirmed"
    assert [(void["line"], "seal" in void["reason"]) for void in report["void_trailers"]] == [(line, True)]


def test_the_hook_writes_the_line_that_is_suggested(quick):
    install_sealing_hook(quick)
    change_case(quick)
    quick.commit()
    suggested = trailers_in(quick.run("alignment").out)
    said = quick.call("git", "commit", "--allow-empty", "-m", "Review", "-m", trailer(A)).text
    assert "sealed as" in said
    assert last_trailers(quick) == suggested and "@" in suggested[0]


def test_without_seals_a_trailer_counts_and_a_rebase_carries_it_over(quick):
    install_sealing_hook(quick)
    quick.write("CONFIG", "seal: off\n")
    change_requirement(quick)
    quick.commit("Accept debit cards", trailer(R, A))
    assert last_trailers(quick) == [trailer(R, A)]
    rebase(quick, change_case)
    assert states(quick)[R, A] == "confirmed"
    assert "unsealed" in quick.run("impact").out


def test_a_wrong_seal_is_void_even_with_seals_off(reviewed):
    reviewed.write("CONFIG", "seal: off\n")
    reviewed.git("add", "--all")
    amend(reviewed, edit_requirement)
    assert states(reviewed)[R, A] == "unconfirmed"


def test_the_hook_leaves_the_rust_tools_form_alone(quick):
    install_sealing_hook(quick)
    change_requirement(quick)
    quick.commit("Accept debit cards", UPSTREAM_FORM)
    assert last_trailers(quick) == [UPSTREAM_FORM]
    assert states(quick)[R, A] == "confirmed"


def test_a_required_seal_is_added_by_the_hook_and_missed_without_it(quick):
    quick.write("CONFIG", "seal: required\n")
    change_requirement(quick)
    quick.commit("Accept debit cards", trailer(R, A))
    assert states(quick)[R, A] == "unconfirmed"
    assert rules(quick, "trailers") == ["warning[rejected-trailer]"]
    install_sealing_hook(quick)
    refused = quick.call("git", "commit", "--allow-empty", "-m", "Review", "-m", UPSTREAM_FORM)
    assert refused.code == 1 and "seal: required" in refused.text
    quick.commit("Review", trailer(R, A))
    assert states(quick)[R, A] == "confirmed"


@pytest.mark.parametrize("setting", ["granularity: file", "ignore_fields:\n  - STATUS\n  - label"])
@pytest.mark.parametrize("set_first", [True, False])
def test_a_seal_outlives_a_change_of_configuration(quick, setting, set_first):
    install_sealing_hook(quick)
    settings = [f"{setting}\n", "seal: auto\n"][:: 1 if set_first else -1]
    quick.write("CONFIG", settings[0])
    change_requirement(quick)
    quick.edit("SOURCE", "30 days", "14 days")
    quick.commit("Change the terms", trailer(R, A), trailer(EXTERNAL, EXTERNAL_CASE))
    quick.write("CONFIG", settings[1])
    quick.git("add", "--all")
    quick.git("commit", "--quiet", "--amend", "--no-edit")
    found = states(quick)
    assert found[R, A] == found[EXTERNAL, EXTERNAL_CASE] == "confirmed"


def test_a_seal_survives_a_rebase_over_a_neighbour_a_rewrap_and_a_new_issue_link(quick):
    def harmless(repo):
        repo.edit("SOURCE", "no fee.", "a fee.")
        repo.edit("R", "label: Card payment", 'related_issues: ["SHOP-1"]\nlabel: "Card   payment"')

    install_sealing_hook(quick)
    change_requirement(quick)
    quick.edit("SOURCE", "30 days", "14 days")
    quick.commit("Change the terms", trailer(R, A), trailer(EXTERNAL, EXTERNAL_CASE))
    rebase(quick, harmless)
    found = states(quick)
    assert found[R, A] == found[EXTERNAL, EXTERNAL_CASE] == "confirmed"


def rename_requirement(repo):
    repo.edit("R", f"id: {R}", "id: pay-by-card")
    repo.git("mv", repo.file("R").parent, repo.file("R").parent.with_name("pay-by-card"))


def rename_case(repo):
    repo.edit("A", "id: valid-card", "id: good-card")
    repo.git("mv", repo.file("A").parent, repo.file("A").parent.with_name("good-card"))


@pytest.mark.parametrize(
    ("renames", "pair"),
    [
        ([rename_requirement], ("pay-by-card", A)),
        ([rename_case], (R, "tc-checkout-pay-good-card")),
        ([rename_requirement, rename_case], ("pay-by-card", "tc-checkout-pay-good-card")),
    ],
)
def test_a_seal_finds_its_pair_after_a_rebase_over_a_rename(reviewed, renames, pair):
    rebase(reviewed, lambda repo: [rename(repo) for rename in renames])
    report = impact(reviewed)
    assert [each for each, state in states_in(report).items() if state == "confirmed"] == [pair]
    assert report["rejected_trailers"] == []
    assert impact(reviewed) == report
    assert reviewed.run("review", "--all", "--amend").code == 0
    assert reviewed.run("check").code == 0


def test_review_replaces_a_line_whose_name_and_seal_are_both_outdated(reviewed):
    rebase(reviewed, lambda repo: (change_case(repo), rename_requirement(repo)))
    assert "confirmed" not in states(reviewed).values()
    assert reviewed.run("review", "--all", "--amend").code == 0
    assert reviewed.run("check") == (0, "", "")


def test_an_outdated_sealed_line_does_not_block_an_amend(reviewed):
    rebase(reviewed, lambda repo: (change_case(repo), rename_requirement(repo)))
    amended = reviewed.call("git", "commit", "--amend", "--no-edit")
    assert (amended.code, "warning[rejected-trailer]" in amended.text) == (0, True)


def edit_neighbour(repo):
    repo.edit("SOURCE", "no fee.", "a fee.")


def link_an_issue(repo):
    repo.edit("R", "SHOP-0", "SHOP-1")


@pytest.mark.parametrize(
    ("setting", "edit", "pair"),
    [
        ("granularity: file", edit_neighbour, (EXTERNAL, EXTERNAL_CASE)),
        ("ignore_fields:\n  - STATUS", link_an_issue, (R, A)),
    ],
)
def test_a_seal_covers_all_that_the_settings_count(quick, setting, edit, pair):
    quick.write("CONFIG", f"{setting}\n")
    change_requirement(quick)
    quick.edit("R", "label:", 'related_issues: ["SHOP-0"]\nlabel:')
    quick.edit("SOURCE", "30 days", "14 days")
    quick.commit("Change the terms", trailer(*pair), seal=True)
    assert states(quick)[pair] == "confirmed"
    autosquash(quick, edit)
    assert states(quick)[pair] == "unconfirmed"


def test_a_seal_of_one_node_stands_under_whole_file_granularity(quick):
    quick.edit("SOURCE", "30 days", "14 days")
    quick.git("add", "--all")
    line = quick.run("review", "--print").out.strip()
    quick.write("CONFIG", "granularity: file\n")
    quick.commit("Change the terms", line)
    assert states(quick)[EXTERNAL, EXTERNAL_CASE] == "confirmed"


@pytest.fixture
def unsealed(quick):
    """The branch changes R, with a trailer for (R, A) that no hook saw. The hook is installed now."""
    change_requirement(quick)
    quick.commit("Accept debit cards", trailer(R, A))
    install_sealing_hook(quick)
    return quick


@pytest.mark.parametrize(
    "options",
    [["--no-edit"], ["--no-edit", "--reset-author"], ["-m", "Another subject", "-m", trailer(R, A)]],
)
def test_the_hook_does_not_seal_an_old_claim_to_amended_text(unsealed, options):
    edit_requirement(unsealed)
    said = unsealed.call("git", "commit", "--all", "--amend", *options).text
    assert "review --amend" in said and "sealed as" not in said
    assert states(unsealed)[R, A] == "unconfirmed"
    assert unsealed.run("review", "--all", "--amend").code == 0
    assert unsealed.run("check") == (0, "", "")


def test_the_hook_seals_an_old_claim_whose_sides_the_amend_leaves_alone(unsealed):
    amend(unsealed, edit_other_case)
    assert "@" in last_trailers(unsealed)[0]
    assert states(unsealed)[R, A] == "confirmed"


def test_the_same_trailer_in_a_new_commit_is_a_new_claim(unsealed):
    edit_requirement(unsealed)
    unsealed.commit("Reword the label", trailer(R, A))
    assert states(unsealed)[R, A] == "confirmed"


@pytest.mark.parametrize("operation", ["cherry-pick", "reword"])
def test_the_hook_does_not_seal_an_old_claim_that_is_replayed_onto_other_text(unsealed, operation):
    on_main(unsealed, change_case)
    editors = {"GIT_EDITOR": "true", "GIT_SEQUENCE_EDITOR": "sed -i.old s/^pick/reword/"}
    if operation == "reword":
        unsealed.git("rebase", "--interactive", "main", "work", env=editors)
    else:
        unsealed.git("switch", "--quiet", "--create", "backport")
        unsealed.edit("R", "pay by card", "pay by any card")
        unsealed.commit()
        assert unsealed.call("git", "cherry-pick", "work").code == 1
        unsealed.git("checkout", "work", "--", unsealed.file("R"))
        unsealed.git("cherry-pick", "--continue", env=editors)
    assert states(unsealed)[R, A] == "unconfirmed"


@pytest.mark.parametrize("had_trailer", [True, False])
def test_the_hook_does_not_pick_a_side_when_an_amend_changes_both_cases(quick, had_trailer):
    change_case(quick)
    quick.commit("Use new cards", *[trailer(R)] * had_trailer)
    install_sealing_hook(quick)
    edit_other_case(quick)
    said = quick.call("git", "commit", "--all", "--amend", "-m", "Use new cards", "-m", trailer(R)).text
    assert last_trailers(quick) == [trailer(R)]
    assert "confirmed" not in states(quick).values()
    quick.git("commit", "--amend", "-m", "Use new cards", "-m", "\n".join(trailers_in(said)))
    assert list(states(quick).values()) == ["confirmed"] * 2


def test_an_amend_does_not_carry_a_one_sided_claim_to_a_new_requirement_text(quick):
    change_case(quick)
    quick.commit("Use a new card", trailer(R))
    install_sealing_hook(quick)
    amend(quick, edit_requirement)
    assert "confirmed" not in states(quick).values()


def test_an_amend_does_not_bring_a_rejected_claim_to_life(quick):
    change_requirement(quick)
    quick.commit("Accept debit cards", trailer("pay-by-card", A))
    install_sealing_hook(quick)
    rename_requirement(quick)
    refused = quick.call("git", "commit", "--all", "--amend", "--no-edit")
    assert refused.code == 1 and "@" in trailers_in(refused.text)[0]


@pytest.mark.parametrize("width", [40, 60, 72])
def test_a_sealed_trailer_counts_wherever_a_squash_message_is_wrapped(reviewed, width):
    wrapped = textwrap.fill(last_trailers(reviewed)[0], width)
    reviewed.git("commit", "--amend", "--no-verify", "-m", "Debit cards (#7)", "-m", wrapped)
    assert states(reviewed)[R, A] == "confirmed"


def test_the_hook_seals_a_wrapped_trailer_and_folds_it_at_the_set_width(quick):
    quick.write("CONFIG", "trailer_width: 72\n")
    change_requirement(quick)
    quick.commit("Accept debit cards", trailer(R, A).replace(", ", ",\n"), "Spec-Reviewed-By: Shop Product", seal=True)
    message = quick.git("log", "-1", "--format=%B")
    assert max(map(len, message.splitlines())) <= 72
    [pair] = [case for case in impact(quick)["requirements"][0]["cases"] if case["case_id"] == A]
    assert (pair["confirmed_by"]["sealed"], pair["confirmed_by"]["reviewer"]) == (True, "Shop Product")
