"""Seals across rewritten history, with the real commit-msg hook."""

import shutil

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
