"""Afoot as a process, and the servers that it talks to. All of them are on loopback."""

import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

AFOOT = str(Path(sys.executable).parent / "afoot")
TOKEN = "test-token"


def afoot(*arguments, cwd=None, **environment):
    command = [AFOOT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment, timeout=400)


def free_port():
    """Below the range from which the system hands ports out, so that it stays free while its server restarts."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := 10_088 + 8 * secrets.randbelow(2500))):
            return port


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
        self.status, self.tries, self.confirmed, self.pulses = 200, [], [], 0
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, status = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), server.status
                self.send_response(status)
                self.end_headers()
                server.headers = self.headers
                server.tries.append(body)
                if status == 200:
                    server.confirmed.append(body)

            def do_GET(self):
                self.send_response(200)
                self.end_headers()
                server.pulses += 1

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook?key=hook-secret"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def events(self):
        """Each delivery once, in order, as its kind and event."""
        return list({post["delivery_id"]: (post["kind"], post["event"]) for post in self.confirmed}.values())

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Home:
    """A running Afoot, seen from outside."""

    def __init__(self, folder, port):
        self.folder, self.port, self.url = folder, port, f"http://127.0.0.1:{port}"
        self.api = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=30)

    @property
    def log(self):
        return "".join(log.read_text() for log in sorted(self.folder.glob("*.log")))

    def state(self):
        return self.api.get("/api/state").json()

    def incidents(self):
        return self.api.get("/api/incidents?limit=1000").json()["incidents"]

    def camera(self, name=None):
        return next(camera for camera in self.state()["cameras"] if name in (None, camera["name"]))

    def postures(self, name=None):
        return [person["posture"] for person in self.camera(name)["people"]]

    @staticmethod
    def sample(text, name, **labels):
        samples = [each for family in text_string_to_metric_families(text) for each in family.samples]
        return sum(each.value for each in samples if each.name == name and each.labels.items() >= labels.items())


class Watch(Home):
    """`afoot watch`, with a short delay after a fall."""

    def __init__(self, processes, folder, *arguments, settings=None, port=None):
        super().__init__(folder, port or free_port())
        (folder / "afoot.yml").write_text(json.dumps({"delays": {"fall_s": 2}, **(settings or {})}))
        command = [AFOOT, "watch", "--port", str(self.port), *map(str, arguments)]
        with (folder / "watch.log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | {"AFOOT_TOKEN": TOKEN})
        processes.append(self.process)
        eventually(lambda: self.api.get("/healthz").is_success, 120)
