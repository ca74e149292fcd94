"""Serves the API."""

import asyncio
import os
import socket
import threading

import uvicorn
from fastapi import FastAPI

from afoot_runtime.errors import AfootError


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host or "127.0.0.1", port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise AfootError(f"cannot listen on {host} port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each reply waits 40 ms for an ACK
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


class _Unhurried(uvicorn.Server):
    async def main_loop(self) -> None:
        """Uvicorn's own wakes ten times a second, which costs a sixth of what watching a still room does."""
        while not await self.on_tick(0):
            await asyncio.sleep(0.5)


class Server(threading.Thread):
    def __init__(self, api: FastAPI, listener: socket.socket) -> None:
        super().__init__(name="http", daemon=True)
        self._listener = listener
        options = uvicorn.Config(api, log_config=None, log_level="critical", timeout_graceful_shutdown=1, ws="none")
        self._server = _Unhurried(options)

    def run(self) -> None:
        self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True
        self.join(3)
