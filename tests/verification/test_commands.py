"""Each command below holds a named pipe open, so that reading it to its end proves that all of them are gone."""

import os
import select
import signal
import subprocess
import sys

import pytest

from fixtures.repo import PROGRAM
from markharness_hooks.verification.commands import run_command
from tests.support.automation import configure_verify

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and named pipes")

FAMILY = "exec 3> pipe; sleep 120 & echo started >&3; wait"
PATIENCE_SECONDS = 60


@pytest.fixture
def pipe(shop):
    os.mkfifo(shop.file("pipe"))
    descriptor = os.open(shop.file("pipe"), os.O_RDONLY | os.O_NONBLOCK)

    def read():
        assert select.select([descriptor], [], [], PATIENCE_SECONDS)[0], "a process is still running"
        return os.read(descriptor, 100)

    yield read
    os.close(descriptor)


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "120"]) as process:
        yield process
        process.kill()


def test_a_timeout_ends_even_a_group_that_ignores_the_first_signal(shop, pipe, bystander):
    configure_verify(shop, tests=f"trap '' TERM; {FAMILY}", e2e="exit 0", timeout=500, timeouts={"tests": 1})
    result = shop.run("verify", "--e2e")
    assert result.code == 1
    assert "EXIT_CODE: 124" in result.out
    assert "timed out after 1 s" in result.out
    assert "e2e PASS" in result.out
    assert (pipe(), pipe()) == (b"started\n", b"")
    assert bystander.poll() is None


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_ends_the_group_and_leaves_no_record(shop, pipe, bystander, name):
    configure_verify(shop, tests=FAMILY, e2e="echo x > ran")
    shop.write("verify.json", '{"record_kind": "verification", "verdict": "PASS"}')
    with subprocess.Popen(
        [PROGRAM, "verify", "--e2e", "--output", "verify.json"],
        cwd=shop.path,
        env=shop.env,
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as verifying:
        assert pipe() == b"started\n"
        verifying.send_signal(getattr(signal, name))
    assert (verifying.returncode, pipe(), bystander.poll()) == (130, b"", None)
    assert not shop.file("verify.json").exists()
    assert not shop.file("ran").exists()


def test_a_server_left_running_neither_blocks_nor_is_ended(tmp_path):
    run = run_command("sleep 120 & echo $!", str(tmp_path), PATIENCE_SECONDS)
    os.kill(int(run.last_output), signal.SIGKILL)  # Raises if it is gone.
    assert run.exit_code == 0


@pytest.mark.parametrize(("command", "code"), [("read answer", 1), ("no-such-program", 127), ("kill -9 $$", 137)])
def test_exit_codes_are_the_shells(tmp_path, command, code):
    assert run_command(command, str(tmp_path), PATIENCE_SECONDS).exit_code == code
