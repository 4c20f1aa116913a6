"""Whatever the repository's layout, the result is that of a plain one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from fixtures.repo import Repo, on_branch
from markharness_hooks.git import objects
from tests.support.in_process import quickened
from tests.support.shop import (
    EXTERNAL,
    EXTERNAL_CASE,
    A,
    B,
    R,
    change_case,
    change_requirement,
    impact,
    rules,
    states,
    trailer,
)

EXPECTED = {(R, A): "confirmed", (R, B): "unconfirmed", (EXTERNAL, EXTERNAL_CASE): "unconfirmed"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file names and permissions")


def work_on(repo):
    change_requirement(repo)
    repo.commit("Edit", trailer(R, A))
    repo.edit("SOURCE", "30 days", "14 days")
    repo.run("pins", "--fix", "--all")
    repo.commit()
    return quickened(repo)


def assert_plain_result(repo, *arguments):
    assert states(repo, *arguments) == states(repo, "--worktree", *arguments) == EXPECTED
    with mock.patch.object(objects, "PYGIT2_PAYS_FROM", 1):
        assert states(repo, "--no-cache", *arguments) == EXPECTED
    assert rules(repo, "check", *arguments) == ["error[unconfirmed-pair]"] * 2
    blob = repo.git("hash-object", "-w", "--stdin", stdin="[")
    path = repo.file("A").relative_to(repo.path).as_posix()
    repo.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")
    assert rules(repo, "validate", "--staged") == ["error[yaml-syntax]"]


def newer_git(*options):
    """An environment whose Git knows these `init` options. `make test` installs one where it can."""
    for folder in ("", str(Path(sys.prefix, "git", "bin"))):
        path = os.pathsep.join(filter(None, (folder, Repo(".").env["PATH"])))
        usage = subprocess.run([shutil.which("git", path=path), "init", "-h"], capture_output=True, check=False)
        if all(option.encode() in usage.stdout + usage.stderr for option in options):
            return {"PATH": path}
    pytest.skip("needs Git 2.45 or newer; `make test` takes it from conda-forge if micromamba is on PATH")


def test_sha256(tmp_path):
    repo = on_branch(tmp_path, "shop", "--object-format=sha256")
    repo.run("pins", "--fix"), repo.commit()
    repo.git("branch", "--force", "main")
    assert_plain_result(work_on(repo))
    assert len(impact(repo)["head_commit"]) == 64


def test_reftable(tmp_path):
    assert_plain_result(work_on(on_branch(tmp_path, "shop", "--ref-format=reftable", env=newer_git("ref-format"))))


def test_relative_worktrees(tmp_path):
    repo = work_on(on_branch(tmp_path / "main", env=newer_git("ref-format")))
    repo.git("-c", "worktree.useRelativePaths=true", "worktree", "add", "--quiet", "--detach", "../linked")
    assert_plain_result(quickened(repo.beside(tmp_path / "linked")))


@pytest.mark.parametrize(
    "commands",
    [
        ["update-index --split-index"],
        ["update-index --index-version 4"],
        ["config feature.manyFiles true", "config index.skipHash true", "reset --quiet"],
        ["config extensions.worktreeConfig true"],
        ["sparse-checkout set --cone docs"],
        ["sparse-checkout set --cone --sparse-index elsewhere"],
        ["gc --quiet --aggressive"],
        ["config core.repositoryFormatVersion 1", "config extensions.partialClone origin"],
        ["config log.showSignature true", "config diff.renames copies", "config color.ui always"],
        ["config core.quotePath false", "config diff.relative true", "config i18n.logOutputEncoding UTF-16"],
        ["switch --quiet --detach"],
        ["replace HEAD~ main"],
    ],
    ids=lambda commands: commands[0],
)
def test_index_formats_and_settings(shop, commands):
    repo = work_on(shop)
    for command in commands:
        repo.git(*command.split())
    assert_plain_result(repo)


def test_a_sparse_checkout_without_the_projects_folder(repo):
    repo.add_project(root="specs"), repo.commit()
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "src")
    assert not repo.file("specs").exists()
    assert quickened(repo).run("validate", "-d", "specs") == repo.run("pins") == (0, "", "")


def partial_clone(shop, tmp_path, kind):
    work_on(shop).git("config", "uploadpack.allowFilter", "true")
    shop.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return quickened(shop.clone(tmp_path / "clone", f"--filter={kind}"))


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_partial_clones_fetch_what_they_need(shop, tmp_path, kind):
    assert_plain_result(partial_clone(shop, tmp_path, kind), "--base", "origin/main")


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_whose_remote_is_gone_is_exit_2(shop, tmp_path, kind):
    clone = partial_clone(shop, tmp_path, kind)
    shop.path.rename(tmp_path / "gone")
    result = clone.run("impact", "--base", "origin/main")
    assert (result.code, result.out) == (2, "")
    assert "partial clone" in result.err
    assert clone.run("validate").code == 0


def test_a_blobless_clone_fetches_in_batches(shop, tmp_path):
    for number in range(40):
        change_case(shop, word=str(number)), shop.commit()
    clone = partial_clone(shop, tmp_path, "blob:none")
    assert clone.run("impact", "--base", "origin/main").code == 0
    assert len(list(clone.file(".git/objects/pack").glob("*.pack"))) < 10


def test_a_shallow_clone_that_holds_the_range(shop, tmp_path):
    shop.commit("Old history"), shop.commit("Fork point")
    shop.git("branch", "--force", "main")
    clone = quickened(work_on(shop).clone(tmp_path / "clone", "--depth=3"))
    clone.git("fetch", "--quiet", "--depth=1", "origin", "main:main")
    assert clone.git("rev-parse", "--is-shallow-repository") == "true"
    assert_plain_result(clone, "--base", "main")


def test_a_shallow_clone_that_is_cut_on_one_side_of_a_merge(shop, tmp_path):
    for _ in range(4):
        shop.commit()
    shop.git("switch", "--quiet", "main")
    shop.commit("Moves on")
    shop.git("switch", "--quiet", "work")
    shop.git("merge", "--quiet", "--no-edit", "main")
    result = shop.clone(tmp_path / "clone", "--depth=3", "--no-single-branch").run("alignment", "--base=origin/main")
    assert result.code == 2
    assert "cut off inside the range" in result.err


def test_grafts_are_followed_and_the_cache_knows_it(shop):
    repo = work_on(shop)
    assert states(repo) == EXPECTED
    repo.write(".git/info/grafts", repo.git("rev-parse", "HEAD", "main").replace("\n", " ") + "\n")
    assert impact(repo)["commit_count"] == 1
    assert impact(repo) == impact(repo, "--no-cache")


def test_a_linked_worktree(shop, tmp_path):
    work_on(shop).git("worktree", "add", "--quiet", "--detach", "../linked")
    assert_plain_result(quickened(shop.beside(tmp_path / "linked")))
    assert shop.run("validate", "--staged") == (0, "", "")


def test_a_git_directory_elsewhere(shop, tmp_path):
    repo = work_on(shop)
    repo.file(".git").rename(tmp_path / "elsewhere")
    repo.env.update(GIT_DIR=str(tmp_path / "elsewhere"), GIT_WORK_TREE=str(repo.path))
    assert_plain_result(repo)
    assert states(repo, cwd="docs") == EXPECTED


def test_a_hooks_git_directory_does_not_leak_into_another_repository(shop, repo):
    repo.commit("Another repository")
    work_on(shop)
    assert states(quickened(repo), "-d", shop.path, env={"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index"}) == EXPECTED


def test_submodules(shop, repo, tmp_path):
    work_on(shop)
    repo.add_project()
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", str(shop.path), "vendor/shop")
    repo.commit()
    assert quickened(repo).run("check").code == 0
    assert_plain_result(quickened(repo.beside(repo.file("vendor/shop"))), "--base", "origin/main")
    repo.edit("EXTERNAL", "docs/refunds.sdoc", "vendor/shop/docs/refunds.sdoc")
    repo.remove("SOURCE")
    assert "lies in a submodule" in repo.run("pins").out


def test_an_unborn_head(repo):
    repo.add_project()
    assert rules(quickened(repo), "check") == ["note[nothing-compared]"]
    assert set(states(repo, "--worktree").values()) == {"followed_up"}
    repo.git("add", "--all")
    repo.write(".git/message", f"Start\n\n{trailer(R, A)}\n")
    assert rules(repo, "trailers", ".git/message") == ["note[trailer-sealed]"]
    assert repo.run("validate", "--staged") == repo.run("pins", "--staged") == (0, "", "")


def test_intent_to_add_is_not_staged(quick):
    quick.write(".markharness/axes/new.yml", "[")
    quick.git("add", "--intent-to-add", ".")
    assert rules(quick, "validate", "--staged") == []
    assert rules(quick, "validate") == ["error[yaml-syntax]"]


def test_a_merge_in_progress(quick):
    change_case(quick, word="ours"), quick.commit()
    quick.git("switch", "--quiet", "main")
    change_case(quick, word="theirs")
    quick.edit("B", "label:", "owner: main\nlabel:"), quick.commit()
    quick.git("switch", "--quiet", "work")
    assert quick.call("git", "merge", "main").code == 1
    assert "error[conflict-marker]" in rules(quick, "validate")
    assert "unresolved merge conflict" in quick.run("validate", "--staged").err
    quick.git("checkout", "--ours", "."), quick.git("add", "--all")
    assert rules(quick, "validate", env={"GIT_INDEX_FILE": ".git/index"}) == ["warning[unknown-key]"]


def test_autocrlf(shop, tmp_path):
    clone = quickened(work_on(shop).clone(tmp_path / "clone", "--config=core.autocrlf=true"))
    assert "\r\n" in clone.read("SOURCE")
    clone.edit("SOURCE", "14 days", "7 days")
    assert clone.run("pins", "--fix", "--all").code == 1
    clone.commit()
    assert_plain_result(clone, "--base", "origin/main")


def test_a_source_under_a_clean_filter_is_pinned_by_its_blob(quick):
    """Git LFS works this way: the blob is a pointer, and the working file is the content."""
    quick.git("config", "filter.pointer.clean", "git hash-object --stdin")
    quick.write(".gitattributes", "*.sdoc filter=pointer\n")
    quick.edit("SOURCE", "30 days", "14 days")
    assert quick.run("pins", "--fix", "--all").code == 1
    assert quick.run("pins") == (0, "", "")
    quick.commit()
    assert quick.git("rev-parse", "HEAD:docs/refunds.sdoc") in quick.read("EXTERNAL")
    assert rules(quick, "pins", "--at", "HEAD") == ["warning[unknown-source-key]"]
    assert quick.run("pins", "--at", "HEAD") == quick.run("pins", "--at", "HEAD", "--no-cache")


def test_a_project_in_a_subfolder_with_spaces_and_japanese(repo):
    root = "製品 仕様/[v2] *" if os.name == "posix" else "製品 仕様/[v2]"
    repo.add_project(root=root), repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    inside = work_on(repo.beside(repo.file(root)))
    assert states(inside) == states(quickened(repo)) == states(repo, "-d", root) == EXPECTED
    inside.write("A", "[")
    assert repo.run("validate").out.startswith(f"{root}/.markharness/knowledge/")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such file names")
def test_file_names_that_are_not_utf_8_or_hold_line_breaks(shop):
    for name in (b"caf\xe9", b'new\nline "quoted" \\'):
        shop.write(f".markharness/axes/{os.fsdecode(name)}.yml", "[")
    for _ in ("in the working tree", "committed"):
        result = shop.run("validate")
        assert (result.code, result.err) == (1, "")
        assert "caf\\udce9.yml:" in result.out
        assert "new\\nline" in result.out
        assert len(shop.run("validate", "--format=json").json["findings"]) == 2
        shop.commit()


@pytest.mark.parametrize("encoding", [None, "Shift_JIS", "UTF-8", "no-such-encoding"])
def test_commit_messages_in_other_encodings(quick, encoding):
    change_case(quick), quick.git("add", "--all")
    line = trailer(R, A).replace(":", "：") if encoding == "Shift_JIS" else trailer(R, A)
    message = f"支払いを変更\n\n{line}\n".encode("shift_jis")
    header = f"encoding {encoding}\n" if encoding else ""
    person = "Shop QA <qa@shop.example> 1780000000 +0000"
    tree, parent = quick.git("write-tree"), quick.git("rev-parse", "HEAD")
    raw = f"tree {tree}\nparent {parent}\nauthor {person}\ncommitter {person}\n"
    commit = quick.git("hash-object", "-w", "-t", "commit", "--stdin", stdin=f"{raw}{header}\n".encode() + message)
    assert states(quick, "--head", commit) == {(R, A): "confirmed"}
    quick.git("config", "i18n.commitEncoding", encoding or "UTF-8")
    quick.write(".git/message", message)
    assert rules(quick, "trailers", ".git/message") == ["note[trailer-sealed]"]
    assert quick.file(".git/message").read_bytes().startswith("支払いを変更\n\nSpec-Reviewed: ".encode("shift_jis"))


@posix_only
def test_a_repository_of_another_owner_needs_gits_consent_and_no_more(shop):
    if os.geteuid() != 0:
        pytest.skip("only root can give a repository away")
    repo = work_on(shop)
    os.chown(repo.path, 12345, 12345)
    refused = repo.run("impact")
    assert refused.code == 2
    assert "safe.directory" in refused.err
    consent = repo.path.with_name("gitconfig")
    consent.write_text("[safe]\ndirectory = *\n", encoding="utf-8")
    repo.env["GIT_CONFIG_GLOBAL"] = str(consent)
    assert_plain_result(repo)
