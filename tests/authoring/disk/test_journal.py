import json
import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from markharness_hooks.authoring.disk.confined import JOURNAL
from markharness_hooks.authoring.disk.transaction import Transaction, write_pending
from markharness_hooks.model.errors import Refused
from tests.authoring.disk.samples import AFTER, BEFORE, K, change, contents, lay_out

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="forks and kills a child process"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]


def in_child(work):
    """The exit code of a child process: 0 done, 1 refused, negative if killed."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = 2
    try:
        work()
        code = 0
    except Refused:
        code = 1
    finally:
        os._exit(code)


def killed_at_call(number, work, root):
    """Kills the child just before its nth call on the file system; false if it makes fewer."""
    calls = count()

    def audit(event, _):
        if (event == "open" or event.startswith("os.")) and event != "os.kill" and next(calls) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    code = in_child(lambda: (sys.addaudithook(audit), work(root)))
    assert code in (0, -signal.SIGKILL)
    return code != 0


def half_written(root):
    """Killed with `a.yml` written and `b.yml` removed, before `c.yml` and `z.yml`."""

    def kill(done, total):
        if done == 6:
            os.kill(os.getpid(), signal.SIGKILL)

    assert in_child(lambda: change(lay_out(root), progress=kill)) == -signal.SIGKILL
    return root


def settle(root):
    with Transaction(root) as writes:
        return writes.recovered


def test_a_kill_at_any_point_leaves_all_or_nothing(tmp_path):
    finished = []
    for number in count():
        root = lay_out(tmp_path / str(number))
        if not killed_at_call(number, change, root):
            break
        assert write_pending(root) or contents(root) in (BEFORE, AFTER)
        settle(root)
        assert contents(root) in (BEFORE, AFTER)
        finished.append(contents(root) == AFTER)
    assert finished == sorted(finished)
    assert finished.count(False) > 20
    assert finished.count(True) > 5


@pytest.mark.parametrize(("edited", "rest"), [("a.yml", AFTER), ("z.yml", BEFORE)], ids=["finish", "undo"])
def test_an_edit_made_since_is_kept_even_if_recovery_is_killed_too(tmp_path, edited, rest):
    for number in count():
        root = half_written(tmp_path / str(number))
        (root / K / edited).write_bytes(b"mine")
        killed = killed_at_call(number, settle, root)
        settle(root)
        assert contents(root) == rest | {f"{K}/{edited}": b"mine"}
        if not killed:
            break
    assert number > 10


def test_edits_on_both_sides_of_the_kill_are_kept_and_reported_once(tmp_path):
    mine = {f"{K}/a.yml": b"mine", f"{K}/z.yml": b"mine too"}
    lay_out(half_written(tmp_path), mine)
    with pytest.raises(Refused, match=r"edited since: \S+/a\.yml$"):
        settle(tmp_path)
    assert contents(tmp_path) == BEFORE | mine
    assert settle(tmp_path) is None


def test_a_journal_is_hidden_from_git_stops_a_dry_run_and_survives_a_move(tmp_path):
    root = half_written(tmp_path / "old").rename(tmp_path / "new")
    interrupted = contents(root)
    with pytest.raises(Refused, match="interrupted"):
        change(root, dry_run=True)
    assert contents(root) == interrupted
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    status = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=root)
    assert b"a.yml" in status
    assert b"journal" not in status
    assert settle(root) == "undone"
    assert (root / K / "a.yml").read_bytes() == b"a"


@pytest.mark.parametrize("damage", [{"steps": 1}, {"steps": [["../x", None, "0"]]}, {"levels_up": 1}])
def test_a_damaged_plan_is_refused_and_kept(tmp_path, damage):
    root = half_written(tmp_path / "shop")
    (root / ".git").mkdir()
    plan = root / JOURNAL / "applying.json"
    plan.write_bytes(json.dumps(json.loads(plan.read_bytes()) | damage).encode())
    before = contents(tmp_path)
    with pytest.raises(Refused, match="damaged"):
        settle(root)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("limit", [0, 100, 4096])
def test_a_write_that_the_disk_refuses_changes_nothing(tmp_path, limit):
    import resource

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        change(tmp_path)

    lay_out(tmp_path)
    assert in_child(work) == 1
    assert contents(tmp_path) == BEFORE
