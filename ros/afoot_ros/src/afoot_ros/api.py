"""Afoot's HTTP API."""

from __future__ import annotations

import json
import os
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import urlsplit

ANSWER_S = 4.0  # Afoot waits 3 s for its own services
EVENT_S = 20.0  # a quiet event stream is pinged every 15 s


class ApiError(Exception):
    """Its text is for the user, and never holds the token."""


class UnreachableError(ApiError):
    pass


def read_token(token_file: str, data_dir: str) -> str:
    """From the named file, or else from where Afoot takes it: the environment, then the data folder."""
    token = "" if token_file else os.environ.get("AFOOT_TOKEN", "").strip()
    path = (Path(token_file) if token_file else Path(data_dir, "token")).expanduser()
    try:
        token = token or path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeError):
        raise ApiError(f"cannot read Afoot's token from {path}") from None
    if not (token and token.isprintable()):  # http.client's own complaint would quote it
        raise ApiError("the token must be one line of text")
    return token


class Api:
    def __init__(self, url: str, token_file: str, data_dir: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ValueError("url must be like http://127.0.0.1:8420")
        self._kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self._address = parts.hostname, parts.port or self._kind.default_port
        self._url, self._root = url, parts.path.rstrip("/")
        self._token_file, self._data_dir = token_file, data_dir

    def call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        with self._open(method, path, body, ANSWER_S) as response:
            return None if response.status == 204 else json.load(response)

    def events(self) -> Iterator[tuple[str, Any]]:
        """Each with its name, until the connection ends."""
        with self._open("GET", "/api/events?figures=true", None, EVENT_S) as response:
            name = ""
            for line in response:
                field, _, value = line.decode().partition(":")
                if field == "event":
                    name = value.strip()
                elif field == "data":
                    yield name, json.loads(value)

    @contextmanager
    def _open(self, method: str, path: str, body: dict[str, Any] | None, timeout_s: float) -> Iterator[HTTPResponse]:
        """Not through urllib, which would take the token to a proxy or after a redirect."""
        # Read each time: Afoot writes it when it first starts.
        token = read_token(self._token_file, self._data_dir)
        headers = {"Authorization": f"Bearer {token}".encode(), "Content-Type": b"application/json"}
        try:
            with closing(self._kind(*self._address, timeout=timeout_s)) as connection:
                connection.request(method, self._root + path, json.dumps(body) if body else None, headers)
                response = connection.getresponse()
                if response.status >= 300:
                    raise ApiError(_refusal(response))
                yield response
        except OSError as error:
            raise UnreachableError(f"Afoot does not answer at {self._url} ({error.strerror or error})") from None
        except (HTTPException, ValueError):
            raise UnreachableError(f"the answer from {self._url} was cut off, or is not Afoot's") from None


def _refusal(response: HTTPResponse) -> str:
    if response.status == 401:
        return "Afoot refuses the token; name the file that holds it with token_file"
    try:
        detail = json.load(response)["detail"]
        # A list names each field that is wrong. It repeats their values too, which may be secret.
        return detail if isinstance(detail, str) else "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in detail)
    except (ValueError, LookupError, TypeError):
        return f"Afoot answers {response.status}"
