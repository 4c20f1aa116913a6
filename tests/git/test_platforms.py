"""What older Gits, macOS and Windows do differently, as far as it can be set up here."""

import io
import os
import shutil
import sys
import unicodedata

import pytest

from markharness_hooks.cli.main import prepare_streams
from tests.support.in_process import quickened


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script as `git`")
def test_a_git_older_than_the_minimum_is_named(quick, tmp_path):
    """Git 2.30 treats `--path-format` as this Git treats any unknown option: it prints it."""
    real = shutil.which("git")
    quick.write(
        "../old/git",
        f"""#!/bin/sh
[ "$1" = --version ] && exec echo git version 2.30.2
[ "$2" = --path-format=absolute ] && echo "$2"
exec {real} "$@"
""",
    )
    quick.file("../old/git").chmod(0o755)
    result = quick.run("validate", env={"PATH": f"{tmp_path / 'old'}{os.pathsep}{quick.env['PATH']}"})
    assert result.code == 2
    assert "Git 2.31 or later is needed, and the one on PATH is `git version 2.30.2`" in result.err


def test_a_folder_that_the_disk_spells_decomposed_is_the_one_that_git_lists(repo):
    name = "ガイド"
    on_disk = unicodedata.normalize("NFD", name)
    for root in (name, "other"):
        quickened(repo).add_project(root=root)
    repo.commit()
    repo.file(name).rename(repo.file(on_disk))
    repo.git("config", "core.precomposeUnicode", "true")
    assert repo.run("coverage", "--at=HEAD", "--format=json", cwd=on_disk).json["project"] == name


def test_text_goes_to_a_windows_pipe_as_utf_8(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdout", pipe)
        patch.setattr(sys, "stderr", pipe)
        prepare_streams()
    print("支払い é", end="", file=pipe)
    assert pipe.detach().getvalue().decode() == "支払い é"
