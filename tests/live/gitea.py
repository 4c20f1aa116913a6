"""A real Gitea on loopback, with one user and one private repository."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import urllib3

URL = "http://127.0.0.1:3000"
LOGIN = "shop"

_SETTINGS = f"""\
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = {URL}/
DISABLE_SSH = true
OFFLINE_MODE = true
[security]
INSTALL_LOCK = true
[database]
DB_TYPE = sqlite3
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


class Gitea(NamedTuple):
    token: str

    def call(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        response = urllib3.request(method, f"{URL}/api/v1{path}", json=body, headers=headers, timeout=60)
        assert response.status < 300, response.data
        return response.json()


def wait_until(condition, what):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise TimeoutError(what)


def _is_up():
    try:
        return urllib3.request("GET", f"{URL}/api/healthz", retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False


@contextmanager
def running_gitea():
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "app.ini")
        settings.write_text(_SETTINGS, encoding="utf-8")
        options = {"cwd": folder, "env": {"PATH": os.environ["PATH"], "HOME": folder, "GITEA_WORK_DIR": folder}}
        if os.getuid() == 0:  # Gitea must not run as root.
            options |= {"user": "nobody", "group": 65534, "extra_groups": []}
            for path in (folder, settings):
                shutil.chown(path, "nobody")
        program = [shutil.which("gitea"), "--config", str(settings)]

        def run(words):
            return subprocess.run([*program, *words.split()], stdout=subprocess.PIPE, check=True, **options).stdout

        run("migrate")
        password = "--random-password --must-change-password=false"
        run(f"admin user create --username {LOGIN} --email qa@shop.example {password}")
        token = run(f"admin user generate-access-token --username {LOGIN} --scopes all --raw").split()[-1]
        with subprocess.Popen([*program, "web"], **options) as server:
            try:
                wait_until(_is_up, "Gitea did not start")
                gitea = Gitea(token.decode())
                gitea.call("POST", "/user/repos", {"name": "shop", "private": True, "default_branch": "main"})
                yield gitea
            finally:
                server.terminate()
