"""Afoot as a process, and the servers that it talks to. All of them are on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

AFOOT = str(Path(sys.executable).parent / "afoot")
TOKEN = "test-token"


def afoot(*arguments, cwd=None, **environment):
    command = [AFOOT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment, timeout=180)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, ConnectionError):
            if result := check():
                return result
        time.sleep(0.05)
    raise AssertionError(f"not so within {seconds} s")


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        self.status, self.tries, self.confirmed = 200, [], []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, status = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), server.status
                self.send_response(status)
                self.end_headers()
                server.tries.append(body)
                if status == 200:
                    server.confirmed.append(body)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook?key=hook-secret"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Watch:
    """`afoot watch`, with a short delay after a fall."""

    def __init__(self, processes, folder, *arguments, settings=None):
        self.port, self._log = free_port(), folder / "watch.log"
        (folder / "afoot.yml").write_text(json.dumps({"delays": {"fall_s": 2}, **(settings or {})}))
        command = [AFOOT, "watch", "--port", str(self.port), *map(str, arguments)]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | {"AFOOT_TOKEN": TOKEN})
        processes.append(self.process)
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"})
        eventually(lambda: self.api.get("/healthz").is_success, 120)

    @property
    def log(self):
        return self._log.read_text()

    def state(self):
        return self.api.get("/api/state").json()

    def camera(self, name=None):
        return next(camera for camera in self.state()["cameras"] if name in (None, camera["name"]))

    def postures(self, name=None):
        return [person["posture"] for person in self.camera(name)["people"]]
