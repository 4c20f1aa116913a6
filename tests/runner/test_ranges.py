"""Which commits are compared, and which projects."""

import pytest

from tests.support.in_process import quickened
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
    trailers_in,
)


def test_commits_that_only_the_base_has_are_not_blamed(quick):
    change_case(quick), quick.commit()
    quick.git("switch", "--quiet", "main")
    change_requirement(quick), quick.commit()
    quick.git("switch", "--quiet", "work")
    assert states(quick) == {(R, A): "unconfirmed"}
    quick.git("merge", "--quiet", "--no-edit", "main")
    assert states(quick) == {(R, A): "unconfirmed"}


def test_merging_in_a_change_of_the_other_side_voids_a_review(quick):
    change_case(quick), quick.commit("Edit", trailer(R, A))
    quick.git("switch", "--quiet", "main")
    change_requirement(quick), quick.commit()
    quick.git("switch", "--quiet", "work")
    quick.git("merge", "--quiet", "--no-edit", "main")
    assert states(quick) == {(R, A): "unconfirmed"}


def test_with_several_merge_bases_followed_up_needs_one_that_shows_both_changes(quick):
    change_case(quick)
    case_edit = quick.commit()
    quick.git("switch", "--quiet", "main")
    change_requirement(quick)
    requirement_edit = quick.commit()
    quick.git("merge", "--quiet", "--no-edit", case_edit)
    quick.git("switch", "--quiet", "work")
    quick.git("merge", "--quiet", "--no-edit", requirement_edit)
    assert impact(quick)["merge_bases"] == sorted([case_edit, requirement_edit])
    assert states(quick) == {(R, A): "unconfirmed", (R, B): "unconfirmed"}


def test_old_commits_with_late_dates_stay_out_of_the_range(quick):
    """`git rev-list main..work` lists the trailer's commit here, although main has it."""
    quick.git("switch", "--quiet", "main")
    quick.clock += 10**6
    quick.commit("Confirmed long ago", trailer(R, "nothing"))
    quick.git("branch", "--force", "work", quick.commit("Fork point"))
    quick.clock -= 2 * 10**6
    for _ in range(10):
        quick.commit("Made with a slow clock")
    quick.git("switch", "--quiet", "work")
    quick.clock += 3 * 10**6
    quick.commit()
    assert len(quick.git("rev-list", "main..work").split()) > 1
    report = impact(quick)
    assert (report["commit_count"], report["rejected_trailers"]) == (1, [])


@pytest.mark.parametrize("command", ["alignment", "trailers", "check", "impact"])
def test_an_empty_range_says_that_nothing_was_compared(quick, command):
    result = quick.run(command)
    assert result.code == 0
    assert result.out.count("nothing was compared") == 1


def test_without_a_project_at_the_merge_base_everything_is_new(repo):
    repo.commit("Start")
    repo.git("switch", "--quiet", "--create", "work")
    repo.add_project(), repo.commit()
    assert set(states(repo).values()) == {"followed_up"}
    assert rules(repo, "check") == ["note[new-pairs]"]


def test_the_default_base_in_order_of_preference(quick):
    def base():
        return impact(quick)["base_commit"]

    commits = [quick.commit(f"Commit {number}") for number in range(7)]
    quick.git("branch", "--move", "main", "master")
    assert base() == quick.git("rev-parse", "master")
    refs = ["heads/main", "remotes/origin/master", "remotes/origin/main", "remotes/origin/trunk", "remotes/origin/next"]
    for ref, commit in zip(refs, commits, strict=False):
        quick.git("update-ref", f"refs/{ref}", commit)
        if ref.endswith("trunk"):
            quick.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/{ref}")
        if ref.endswith("next"):
            quick.write("CONFIG", "base: next\n"), quick.commit()
        assert base() == commit
    quick.git("branch", "parent", commits[5])
    quick.git("config", "branch.work.markharnessBase", "parent")
    assert base() == commits[5]
    assert impact(quick, "--base", commits[6])["base_commit"] == commits[6]


@pytest.mark.parametrize("annotated", [[], ["--message=Release"]])
def test_a_tag_is_a_base_and_a_head(quick, annotated):
    quick.git("tag", *annotated, "v1")
    change_case(quick)
    head = quick.commit()
    quick.git("tag", *annotated, "v2")
    report = impact(quick, "--base", "v1", "--head", "v2")
    assert (report["base_commit"], report["head_commit"]) == (quick.git("rev-parse", "main"), head)


def test_what_cannot_be_compared_is_exit_2_with_a_remedy(quick):
    def refusal(*arguments):
        result = quick.run("alignment", *arguments)
        assert (result.code, result.out) == (2, "")
        return result.err

    assert "git fetch" in refusal("--base", "nowhere")
    assert "names no commit" in refusal("--base", "HEAD^{tree}")
    assert "names no commit" in refusal("--base", "")
    unrelated = quick.git("commit-tree", "-m", "Unrelated", "HEAD^{tree}")
    assert "no merge base" in refusal("--base", unrelated)
    quick.git("branch", "--move", "main", "trunk")
    assert "--base REF" in refusal()
    quick.write("CONFIG", "base: gone\n"), quick.commit()
    assert "`base` in `hooks.yml` is `gone`" in refusal()


def test_a_missing_object_is_exit_2(quick):
    blob = quick.git("rev-parse", f"HEAD:{quick.file('R').relative_to(quick.path).as_posix()}")
    change_requirement(quick), quick.commit()
    stored = quick.file(f".git/objects/{blob[:2]}/{blob[2:]}")
    stored.chmod(0o600), stored.unlink()
    result = quick.run("impact")
    assert result.code == 2
    assert f"cannot obtain the Git object {blob}" in result.err


def test_no_project_says_how_to_make_one(repo):
    for command in ("validate", "pins", "check", "impact", "alignment", "trailers"):
        result = quickened(repo).run(command)
        assert (result.code, result.out) == (2, "")
        assert "markharness-hooks init" in result.err


def test_outside_a_repository_says_how_to_make_one(quick):
    quick.path = quick.path.rename(quick.path.with_name("plain"))
    quick.file(".git").rename(quick.path.with_name("elsewhere"))
    result = quick.run("validate", env={"GIT_CEILING_DIRECTORIES": str(quick.path.parent)})
    assert result.code == 2
    assert "git init" in result.err


@pytest.fixture
def two_projects(repo):
    repo.add_project(root="one"), repo.add_project(root="two")
    for path in repo.file("two").rglob("*.yml"):
        path.write_bytes(path.read_bytes().replace(b"01K5A", b"01K5B").replace(b"free-shipping", b"delivery"))
    repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    for root in ("one", "two"):
        repo.edit(f"{root}/.markharness/knowledge/requirements/free-shipping/requirement.yml", "50", "60")
    return quickened(repo)


def test_checks_cover_every_project_and_reports_ask_for_one(two_projects):
    two_projects.commit()

    def roots(*arguments, **options):
        return {finding["path"][:3] for finding in findings(two_projects, *arguments, **options)}

    assert roots("alignment") == roots("check") == roots("check", cwd="one") == {"one", "two"}
    assert roots("check", "-d", "two") == roots("alignment", cwd="two/docs") == {"two"}
    assert "choose one with `-d DIR`" in two_projects.run("impact").err
    assert impact(two_projects, cwd="one/docs")["project"] == "one"
    assert two_projects.run("impact", "-d", "one/docs").code == 2


def test_a_trailer_must_resolve_in_exactly_one_project(two_projects):
    lines = trailer("delivery", "tc-shipping-quote-at-threshold"), trailer(R, A)
    two_projects.commit("Edit", *lines)
    assert "confirmed" not in states(two_projects, "-d", "one").values()
    assert "confirmed" in states(two_projects, "-d", "two").values()
    two_projects.write(".git/message", "\n".join(lines))
    for arguments in ([], [".git/message"]):
        [rejected] = findings(two_projects, "trailers", *arguments)
        assert "several projects" in rejected["message"]


def test_where_two_projects_have_the_same_ids_lines_are_suggested_and_sealed_with_uids(two_projects):
    inside = two_projects.beside(two_projects.file("one"))
    two_projects.git("restore", ".")
    change_requirement(inside)
    two_projects.commit("Edit", trailer(R_UID, A_UID), seal=True)
    [line] = trailers_in(two_projects.run("alignment").out)
    two_projects.commit("Confirm", line, seal=True)
    assert states(two_projects, "-d", "one") == {(R, A): "confirmed", (R, B): "confirmed"}


def test_removing_a_project_is_not_silent(two_projects):
    two_projects.remove("two"), two_projects.commit()
    assert "warning[removed-project]" in rules(two_projects, "alignment")
    assert "Project removed or moved, so its pairs were not compared: two" in two_projects.run("impact").out


def test_the_search_for_a_project_climbs_out_of_a_repository_that_has_none(quick):
    quick.git("init", "--quiet", "vendor")
    quick.write("A", "[")
    assert rules(quick, "validate", cwd="vendor") == ["error[yaml-syntax]"]
