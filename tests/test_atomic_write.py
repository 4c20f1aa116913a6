import errno
import os

import pytest

from markharness_hooks.atomic_write import replacing
from markharness_hooks.model.errors import CannotCheck


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").write_bytes(b"old")
    return tmp_path / "file"


def test_the_file_changes_only_when_the_block_ends(file):
    with replacing("file") as new:
        new.write(b"new")
        new.flush()
        assert file.read_bytes() == b"old"
    assert (file.read_bytes(), os.listdir()) == (b"new", ["file"])


def test_a_failed_write_names_the_file_and_leaves_nothing(file):
    with pytest.raises(CannotCheck, match="cannot write `file`: No space left"), replacing("file"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (file.read_bytes(), os.listdir()) == (b"old", ["file"])


def test_an_interrupt_leaves_nothing(file):
    with pytest.raises(KeyboardInterrupt), replacing("file"):
        raise KeyboardInterrupt
    assert (file.read_bytes(), os.listdir()) == (b"old", ["file"])
