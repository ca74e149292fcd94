"""URLs as people type them, and without their secrets."""

import re
from urllib.parse import quote, unquote

CAMERA_SCHEMES = ("rtsp", "rtsps", "http", "https")
REALSENSE = re.compile(r"realsense(?::/*\s*(?P<serial>\w*))?", re.IGNORECASE)  # a folder of that name is ./realsense

# The last @ ends the password, whatever it holds.
_PARTS = re.compile(r"(?P<scheme>[a-z][a-z0-9+]*)://(?:(?P<login>.*)@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.I | re.S)
_HOST_THEN_PATH = re.compile(r"(\[[^]]*]|[^:/?]*)(:\d+(?=/)|(?=[/?]))")
_LOGIN = re.compile(r"[^@]*:[^@]*@")


def scheme(text: str) -> str:
    """In lower case; empty if the text is no URL."""
    parts = _PARTS.fullmatch(text)
    return parts["scheme"].lower() if parts else ""


def looks_like_login(text: str) -> bool:
    return bool(_LOGIN.match(text))


def redacted(text: str) -> str:
    """Only the scheme and the host of a URL: cameras and webhooks keep secrets in paths and queries too."""
    parts = _PARTS.fullmatch(text)
    if not parts:
        return text
    in_path = _HOST_THEN_PATH.match(parts["login"] or "")  # then the @ is in the path or the query
    return f"{parts['scheme'].lower()}://{in_path[1] if in_path else parts['host']}"


def spellings(url: str) -> list[str]:
    """The valid URLs that a typed one can mean: `%40` in a password is `@`, or else those three characters."""
    parts = _PARTS.fullmatch(url)
    assert parts
    start, login, end = f"{parts['scheme'].lower()}://", parts["login"], parts["host"] + parts["rest"]
    if login is None:
        return [start + end]
    if _HOST_THEN_PATH.match(login):  # the @ is in the path
        return [f"{start}{login}@{end}"]
    user, _, password = login.partition(":")
    passwords = dict.fromkeys([unquote(password, errors="surrogateescape"), password])
    user = quote(unquote(user), safe="")
    return [f"{start}{user}:{quote(each, safe='', errors='surrogateescape')}@{end}" for each in passwords]
