"""What a hook compares with, given what pre-commit or Git tells it."""

import re

import pytest

from tests.support.git_hooks import install_hook
from tests.support.in_process import quickened
from tests.support.shop import change_case, change_requirement, rules_in, trailer, trailers_in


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


@pytest.fixture
def fork(quick):
    """`upstream/main` holds an open pair, which the stale `origin/main` lacks. `work` adds a README to it."""
    for remote in ("origin", "upstream"):
        quick.git("remote", "add", remote, f"../{remote}.git")
    quick.git("update-ref", "refs/remotes/origin/main", "main")
    change_requirement(quick)
    quick.git("update-ref", "refs/remotes/upstream/main", quick.commit())
    quick.write("README.md", "Shop"), quick.commit()
    return quick


@pytest.mark.parametrize("tracked", ["upstream", "origin", None])
def test_a_stale_fork_does_not_blame_a_branch_for_upstream(fork, tracked):
    if tracked:
        fork.git("config", "branch.work.remote", tracked)
    assert push(fork, "work", "origin/main") == fork.run("alignment") == (0, "", "")
    change_case(fork), fork.commit()
    assert rules_in(push(fork, "work", "origin/main").out) == ["error[unconfirmed-pair]"]
    assert trailers_in(push(fork, "work", "origin/main").out) == trailers_in(fork.run("review", "--print").out)


def test_a_stale_upstream_does_not_blame_a_branch_for_origin(fork):
    fork.git("update-ref", "refs/remotes/origin/main", "upstream/main")
    fork.git("update-ref", "refs/remotes/upstream/main", "main")
    assert push(fork, "work", "origin/main") == fork.run("alignment") == (0, "", "")


def test_a_fork_can_be_brought_up_to_date_but_excuses_no_push_to_upstream(fork):
    assert push(fork, "main", "origin/main") == (0, "", "")
    change_case(fork)
    fork.git("update-ref", "refs/remotes/origin/main", fork.commit())
    refused = push(fork, "main", "upstream/main", remote="upstream")
    assert rules_in(refused.out) == ["error[unconfirmed-pair]"]
    review = refused.out.partition("this push: markharness-hooks ")[2].split()
    assert trailers_in(fork.run(*review, "--print").out) == trailers_in(refused.out)


def test_a_remote_that_is_only_deployed_to_is_no_base(fork):
    change_case(fork)
    fork.git("remote", "add", "staging", "../staging.git")
    fork.git("update-ref", "refs/remotes/staging/main", fork.commit())
    assert push(fork, "work", "origin/main", remote="staging").code == fork.run("alignment").code == 1


@pytest.mark.parametrize("ref", ["heads/release/2.0", "remotes/origin/release/2.0"])
def test_a_base_with_a_slash_is_not_taken_for_a_remotes_branch(quick, ref):
    quick.git("update-ref", f"refs/{ref}", "main")
    change_case(quick)
    already_there = quick.commit()
    quick.commit()
    assert rules_in(push(quick, "2.0", already_there, "--base", "release/2.0").out) == ["error[unconfirmed-pair]"]
    assert push(quick, "release/2.0", already_there, "--base", "release/2.0") == (0, "", "")


def test_a_branch_that_makes_itself_the_base_is_still_judged(quick):
    quick.git("update-ref", "refs/remotes/origin/main", "main")
    quick.write("CONFIG", "base: work\n")
    change_case(quick), quick.commit()
    assert quick.run("alignment").code == push(quick, "work", "").code == 1


@pytest.fixture
def pushable(shop):
    """`main` is checked out and published. `work` has an open pair, and `clean` has none."""
    shop.git("init", "--quiet", "--bare", "--template=", "../origin.git")
    shop.git("remote", "add", "origin", "../origin.git")
    shop.git("push", "--quiet", "origin", "main", "main:old")
    change_case(shop), shop.commit()
    shop.git("switch", "--quiet", "--create", "clean", "main"), shop.commit()
    shop.git("switch", "--quiet", "main")
    return shop


@pytest.mark.parametrize("command", ["alignment", 'alignment "$@"', 'check "$@"'])
def test_a_plain_hook_judges_every_pushed_ref(pushable, command):
    install_hook(pushable, "pre-push", f"markharness-hooks {command}")
    refused = pushable.call("git", "push", "origin", "clean", "work", ":old")
    assert (refused.code, rules_in(refused.text)) == (1, ["error[unconfirmed-pair]"])
    assert "Pushing refs/heads/work:" in refused.text
    assert "git switch work && markharness-hooks review\n" in refused.text
    pushable.git("switch", "--quiet", "work")
    assert pushable.call("git", "push", "origin", "clean", ":old").code == 0


def test_a_ref_that_cannot_be_judged_hides_no_other(pushable):
    unrelated = pushable.git("commit-tree", "-m", "Unrelated", "HEAD^{tree}")
    heads = {"other": unrelated, "work": pushable.git("rev-parse", "work")}
    refs = "".join(f"{head} {head} refs/heads/{name} {'0' * 40}\n" for name, head in heads.items())
    result = pushable.run("alignment", "origin", "../origin.git", "--format", "json", stdin=refs)
    assert (result.code, [each["rule"] for each in result.json["findings"]]) == (2, ["unconfirmed-pair"])
    assert "no merge base" in result.err


def test_a_hook_that_gets_no_refs_says_so(pushable):
    assert "use_stdin" in pushable.run("alignment", "origin", "../origin.git").out
    mistaken = pushable.run("alignment", "main", stdin="yes\n")
    assert (mistaken.code, "--base REF" in mistaken.err) == (2, True)


def test_outside_a_hook_standard_input_is_left_alone(pushable):
    line = f"work {pushable.git('rev-parse', 'work')} refs/heads/work {'0' * 40}\n"
    result = pushable.call("sh", "-c", "markharness-hooks alignment && cat", stdin=line)
    assert result.out.endswith(line)


@pytest.mark.parametrize("command", ["check", "alignment", "trailers"])
def test_a_range_from_pre_commit_is_used(quick, command):
    change_case(quick)
    first = quick.commit("Edit", trailer("nobody"))
    second = quick.commit()
    quick.git("switch", "--quiet", "main")

    def found(start, end):
        return rules_in(quick.run(command, env={"PRE_COMMIT_FROM_REF": start, "PRE_COMMIT_TO_REF": end}).out)

    assert found(first, second) == []
    assert found("main", first) == rules_in(quick.run(command, "--base", "main", "--head", first).out) != []
