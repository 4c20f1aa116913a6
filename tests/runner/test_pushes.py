"""What the pre-push hook compares with, given what pre-commit tells it."""

import re

import pytest

from tests.support.in_process import quickened
from tests.support.shop import change_case, rules_in


def push(repo, target, previous, *arguments, remote="origin"):
    told = {"TO_REF": "HEAD", "FROM_REF": previous, "REMOTE_NAME": remote, "REMOTE_BRANCH": f"refs/heads/{target}"}
    told["LOCAL_BRANCH"] = repo.git("symbolic-ref", "HEAD")
    return repo.run("alignment", *arguments, env={f"PRE_COMMIT_{name}": value for name, value in told.items()})


def test_a_stacked_branch_is_judged_by_where_it_is_pushed(quick):
    change_case(quick), quick.commit()
    quick.git("switch", "--quiet", "--create", "top")
    quick.git("config", "branch.top.markharnessBase", "work")
    quick.commit()
    assert push(quick, "top", "work") == (0, "", "")
    assert rules_in(push(quick, "main", "main").out) == ["error[unconfirmed-pair]"]


@pytest.mark.parametrize("arguments", [(), ("--base", "origin/main")])
def test_a_single_branch_clone_is_told_how_to_get_its_base(shop, tmp_path, arguments):
    change_case(shop), shop.commit()
    shop.git("switch", "--quiet", "main")
    clone = quickened(shop.clone(tmp_path / "clone", "--single-branch", "--branch=work"))
    clone.commit()
    assert push(clone, "work", "origin/work").code == 2
    clone.git(*re.search("`git (fetch .*?)`", clone.run("alignment", *arguments).err)[1].split())
    assert rules_in(push(clone, "work", "origin/work").out) == ["error[unconfirmed-pair]"]


def test_the_only_branch_of_a_remote_is_the_base_whatever_its_name(quick):
    quick.git("remote", "add", "origin", "../origin.git")
    quick.git("branch", "--delete", "main")
    quick.git("update-ref", "refs/remotes/origin/work", "HEAD")
    change_case(quick), quick.commit()
    assert rules_in(push(quick, "work", "origin/work").out) == ["error[unconfirmed-pair]"]
    quick.git("update-ref", "refs/remotes/origin/trunk", "HEAD~")
    assert push(quick, "work", "origin/work").code == 2


@pytest.mark.parametrize("remote", ["origin", "team/shop"])
@pytest.mark.parametrize("is_option", [False, True])
def test_a_push_to_the_base_is_judged_by_what_it_adds_whatever_the_remotes_name(quick, remote, is_option):
    base = f"{remote}/trunk"
    if not is_option:
        quick.write(".markharness/hooks.yml", f"base: {base}\n")
    quick.git("update-ref", f"refs/remotes/{base}", quick.commit())
    change_case(quick)
    already_there = quick.commit()
    quick.commit()
    arguments = ["--base", base] if is_option else []
    assert push(quick, "trunk", already_there, *arguments, remote=remote) == (0, "", "")
    assert rules_in(push(quick, "work", already_there, *arguments, remote=remote).out) == ["error[unconfirmed-pair]"]
