"""The API token."""

import os
import secrets
from pathlib import Path

from afoot_runtime.errors import AfootError
from afoot_runtime.files import replacing


def api_token(data_dir: Path) -> str:
    """From `AFOOT_TOKEN`, or else from the data folder, where one is made on first use."""
    if token := os.environ.get("AFOOT_TOKEN", "").strip():
        return token
    path = data_dir / "token"
    try:
        if not (path.exists() and path.read_text("utf-8-sig").strip()):
            with replacing(path, 0o600) as partial:
                partial.write_text(secrets.token_urlsafe(32))
        return path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeError):
        raise AfootError(f"{path}: cannot be read or written as UTF-8 text") from None
