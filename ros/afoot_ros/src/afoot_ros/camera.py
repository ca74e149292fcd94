"""An image topic, offered to Afoot as an HTTP camera."""

from __future__ import annotations

import secrets
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Iterator

import rospy
from sensor_msgs.msg import CompressedImage, Image

from afoot_ros import pictures
from afoot_ros.api import Api, ApiError

READERS = {
    Image._type: (Image, pictures.from_image),
    CompressedImage._type: (CompressedImage, pictures.from_compressed),
}
SILENT_S = 10.0  # Afoot has hung up by then, and calls again
RECEIVE_BYTES = 1 << 24  # rospy drops old messages only if its buffer holds a whole one
SEND_BYTES = 1 << 16  # or the socket would queue seconds of pictures for a busy Afoot


class TopicCamera:
    def __init__(self, topic: str, name: str, host: str, port: int, rotate: int, goes_dark: bool) -> None:
        if host in ("", "0.0.0.0"):
            raise ValueError("camera_host must be the one address at which Afoot reaches this machine")
        self.name, self._topic, self._rotate, self._goes_dark = name, rospy.resolve_name(topic), rotate, goes_dark
        self.problem: str | None = None  # why the newest message is no picture
        self._newest, self._arrived = None, threading.Condition()
        self._server = _Server((host, port), self)
        self._origin = f"http://{host}:"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        # Left unparsed, a message may be of either type, and costs little unless it is sent.
        rospy.Subscriber(topic, rospy.AnyMsg, self._hear, queue_size=1, buff_size=RECEIVE_BYTES)

    def register(self, api: Api) -> None:
        """As the page adds a camera, which keeps the secret out of parameters and command lines."""
        for camera in api.call("GET", "/api/setup")["cameras"]:
            if camera["name"] == self.name and not camera["address"].startswith(self._origin):
                raise ApiError(f"Afoot has another camera named {self.name}; remove it, or give camera another name")
        source = f"{self._origin}{self._server.server_port}{self._server.secret_path}"
        body = {"name": self.name, "source": source, "rotate": self._rotate, "goes_dark": self._goes_dark}
        api.call("PUT", "/api/setup/camera", body)

    def jpegs(self) -> Iterator[bytes]:
        """Always the newest, and none from before the call: an old picture would pass for the present."""
        message, sent_s = self._newest, time.monotonic()
        while True:
            with self._arrived:
                if self._newest is message and not self._arrived.wait(SILENT_S):
                    return
                message = self._newest
            try:
                jpeg, self.problem = _to_jpeg(message), None
            except ValueError as error:
                self.problem = f"{self._topic} cannot be used: {error}"
                if time.monotonic() - sent_s > SILENT_S:
                    return
            else:
                yield jpeg
                sent_s = time.monotonic()

    def _hear(self, message: Any) -> None:
        with self._arrived:
            self._newest = message
            self._arrived.notify_all()


def _to_jpeg(message: Any) -> bytes:
    if (name := message._connection_header["type"]) not in READERS:
        raise ValueError(f"it is {name}, not {' or '.join(READERS)}")
    kind, read = READERS[name]
    return read(kind().deserialize(message._buff))


class _Server(ThreadingHTTPServer):
    def __init__(self, address: tuple[str, int], camera: TopicCamera) -> None:
        super().__init__(address, _Stream)
        self.camera, self.secret_path = camera, f"/{secrets.token_urlsafe(32)}"


class _Stream(BaseHTTPRequestHandler):
    server: _Server
    timeout = SILENT_S

    def do_GET(self) -> None:
        if not secrets.compare_digest(self.path.encode(), self.server.secret_path.encode()):
            self.send_error(404)
            return
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BYTES)
        with suppress(OSError):  # Afoot hung up
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for jpeg in self.server.camera.jpegs():
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")

    def log_message(self, format: str, *args: Any) -> None:
        """It would print the secret."""
