import pytest

from markharness_hooks.authoring.disk.lock import identity_lock
from markharness_hooks.model.errors import Refused


def test_upstreams_flock_and_ours_exclude_each_other(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    lock = tmp_path / ".markharness/.identity.lock"
    with identity_lock(tmp_path), lock.open("rb") as upstream, pytest.raises(BlockingIOError):
        fcntl.flock(upstream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    with lock.open("rb") as upstream:
        fcntl.flock(upstream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for read_only in (False, True):
            with pytest.raises(Refused, match="another"), identity_lock(tmp_path, read_only=read_only):
                pass


def test_a_staged_upstream_write_is_refused_and_the_lock_released(tmp_path):
    staged = tmp_path / ".markharness/.identity-staging/op"
    staged.mkdir(parents=True)
    with pytest.raises(Refused, match="staging/op"), identity_lock(tmp_path):
        pass
    staged.rmdir()
    with identity_lock(tmp_path):
        assert (tmp_path / ".markharness/.identity.lock").is_file()


@pytest.mark.parametrize("link", [".markharness", ".markharness/.identity.lock"])
def test_a_link_is_not_followed(tmp_path, link):
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(Refused, match="symbolic link"), identity_lock(tmp_path):
        pass
    assert not (tmp_path / "elsewhere").exists()
