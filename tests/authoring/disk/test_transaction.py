import os

import pytest

from markharness_hooks.authoring.disk.transaction import Transaction, write_pending
from markharness_hooks.model.errors import Refused
from tests.authoring.disk.samples import AFTER, BEFORE, K, change, contents, lay_out

CHANGES = [
    (f"{K}/a.yml", "update"),
    (f"{K}/gone/deep/b.yml", "remove"),
    (f"{K}/new/deep/c.yml", "create"),
    (f"{K}/z.yml", "update"),
]


@pytest.fixture
def root(tmp_path):
    return lay_out(tmp_path / "shop")


def test_a_write_is_applied_whole_and_leaves_equal_files_alone(root):
    (root / K / "gone/empty").mkdir()
    before = (root / K / "same.yml").stat()
    seen = []
    writes = change(root, progress=lambda done, total: seen.append((done, total, write_pending(root))))
    after = (root / K / "same.yml").stat()
    assert contents(root) == AFTER
    assert writes.changes() == CHANGES
    assert (after.st_ino, after.st_ctime_ns) == (before.st_ino, before.st_ctime_ns)
    assert seen == [(done, 8, True) for done in range(1, 9)]
    assert not write_pending(root)
    assert change(root).changes() == []


def test_a_dry_run_tells_the_changes_and_leaves_no_file(root, tmp_path):
    assert change(root, dry_run=True).changes() == CHANGES
    assert contents(root) == BEFORE
    assert os.listdir(root / ".markharness") == ["knowledge"]
    change(tmp_path / "absent", dry_run=True)
    assert not (tmp_path / "absent").exists()


def test_the_lock_is_held_in_the_block_and_an_exception_writes_nothing(root):
    with pytest.raises(Refused, match="another"), Transaction(root) as writes:
        writes.write("x.yml", b"x")
        change(root)
    assert contents(root) == BEFORE
    assert change(root).changes() == CHANGES


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_permissions_outlive_an_edit_and_a_move(root):
    (root / K / "a.yml").chmod(0o640)
    (root / K / "z.yml").chmod(0o755)
    with Transaction(root) as writes:
        writes.write(f"{K}/a.yml", b"A")
        writes.move(f"{K}/z.yml", "moved/z.yml")
        writes.write("moved/z.yml", writes.read("moved/z.yml") + b"!")
    assert [(root / path).stat().st_mode & 0o777 for path in (f"{K}/a.yml", "moved/z.yml")] == [0o640, 0o755]
    assert (root / "moved/z.yml").read_bytes() == b"z!"
    assert not (root / K / "z.yml").exists()


def test_the_last_word_on_a_path_counts(root):
    with Transaction(root) as writes:
        writes.write("new/x.yml", b"x")
        writes.remove("new")
        writes.remove(f"{K}/gone")
        writes.write(f"{K}/gone/deep/b.yml", b"b")
    assert writes.changes() == []
    assert contents(root) == BEFORE


def test_the_root_may_lie_above_the_project(root):
    with Transaction(root.parent, lock_root=root) as writes:
        writes.write(".pre-commit-config.yaml", b"repos: []\n")
    assert sorted(os.listdir(root.parent)) == [".pre-commit-config.yaml", "shop"]
    assert (root / ".markharness/.identity.lock").exists()


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../x.yml", "not a plain path"),
        ("/x.yml", "not a plain path"),
        ("a\0b", "not a plain path"),
        (".git/config", "reserved"),
        (".markharness/.identity.lock", "reserved"),
        ("new/" + "é" * 200, "too long"),
        (K, "not a regular file"),
        (f"{K}/a.yml/x.yml", "folder is needed"),
        ("first.yml/x.yml", "both a file and a folder"),
    ],
)
def test_a_bad_path_refuses_the_whole_write(root, path, cause):
    with pytest.raises(Refused, match=cause), Transaction(root) as writes:
        writes.write("first.yml", b"x")
        writes.write(path, b"x")
    assert contents(root.parent) == {f"shop/{path}": data for path, data in BEFORE.items()}


def test_a_move_overwrites_nothing(root):
    with pytest.raises(Refused, match="exists"), Transaction(root) as writes:
        writes.move(f"{K}/a.yml", f"{K}/z.yml")


@pytest.mark.parametrize(
    "action",
    [
        lambda writes: writes.write("links/folder/x.yml", b"new"),
        lambda writes: writes.write("links/file", b"new"),
        lambda writes: writes.remove("links/folder/x.yml"),
        lambda writes: writes.remove("links"),
    ],
)
def test_no_link_is_followed(root, tmp_path, action):
    outside = lay_out(tmp_path / "outside", {"x.yml": b"x"})
    (root / "links").mkdir()
    (root / "links/folder").symlink_to(outside)
    (root / "links/file").symlink_to(outside / "x.yml")
    with pytest.raises(Refused, match="symbolic link"), Transaction(root) as writes:
        action(writes)
    assert contents(outside) == {"x.yml": b"x"}


@pytest.mark.parametrize("moment", range(1, 8))
def test_an_edit_saved_during_the_write_is_kept(root, moment):
    def save(done, total):
        if done == moment:
            (root / K / "z.yml").write_bytes(b"mine")

    with pytest.raises(Refused, match=r"z\.yml was changed"):
        change(root, progress=save)
    assert contents(root) == BEFORE | {f"{K}/z.yml": b"mine"}


@pytest.mark.parametrize("moment", range(1, 9))
def test_ctrl_c_undoes_the_write(root, moment):
    def interrupt(done, total):
        if done == moment:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        change(root, progress=interrupt)
    assert contents(root) == BEFORE
