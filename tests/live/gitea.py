"""A real Gitea on loopback, with a private repository, its owner and one collaborator."""

import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import NamedTuple

import urllib3

URL = "http://127.0.0.1:3000"
LOGIN = "shop"
WRITER = "product-owner"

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
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Error
"""


class Gitea(NamedTuple):
    token: str
    writers_token: str

    def call(self, method, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        response = urllib3.request(method, f"{URL}/api/v1{path}", json=body, headers=headers, timeout=60)
        assert response.status < 300, response.data
        return response.json() if response.data else None


def wait_until(condition, what):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise TimeoutError(what)


@contextmanager
def comment_events(gitea):
    """A queue of what Gitea's webhook sends about comments."""
    events = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            events.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = {"url": f"http://127.0.0.1:{server.server_port}/", "content_type": "json"}
        hook = {"type": "gitea", "active": True, "events": ["pull_request_comment"], "config": config}
        gitea.call("POST", f"/repos/{LOGIN}/shop/hooks", hook)
        yield events
        server.shutdown()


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
        tokens = []
        for login in (LOGIN, WRITER):
            run(f"admin user create --username {login} --email {login}@shop.example {password}")
            tokens.append(run(f"admin user generate-access-token --username {login} --scopes all --raw").split()[-1])
        with subprocess.Popen([*program, "web"], **options) as server:
            try:
                wait_until(_is_up, "Gitea did not start")
                gitea = Gitea(*(token.decode() for token in tokens))
                gitea.call("POST", "/user/repos", {"name": "shop", "private": True, "default_branch": "main"})
                gitea.call("PUT", f"/repos/{LOGIN}/shop/collaborators/{WRITER}", {"permission": "write"})
                yield gitea
            finally:
                server.terminate()
