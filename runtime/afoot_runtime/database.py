"""SQLite, with numbered migrations."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from afoot_proto.schemas import adapter
from afoot_runtime.errors import AfootError

log = logging.getLogger(__name__)

PRAGMAS = (
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; "
    "PRAGMA journal_size_limit = 8000000"  # or the log stays as large as the largest change ever made it
)

Message = TypeVar("Message")


def as_json(message: object) -> str:
    return adapter(type(message)).dump_json(message).decode()


class Database:
    """Safe to share between threads. Each write is on disk when it returns."""

    def __init__(self, path: Path, migrations: Path) -> None:
        self._lock, steps = threading.RLock(), sorted(migrations.glob("*.sql"))
        self._in_transaction = False
        try:
            path.touch(0o600)
            self._db = sqlite3.connect(path, check_same_thread=False, timeout=1)
            self._db.executescript(PRAGMAS)
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > len(steps):
                raise AfootError(f"{path} was written by a newer Afoot")
            for number, step in enumerate(steps[version:], version + 1):
                self._db.executescript(f"BEGIN; {step.read_text()}; PRAGMA user_version = {number}; COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise AfootError(f"{path}: {error}") from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One that is begun inside another is a part of it."""
        with self._lock, nullcontext() if self._in_transaction else self._db:
            outer, self._in_transaction = self._in_transaction, True
            try:
                yield self._db
            finally:
                self._in_transaction = outer

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.transaction() as db:
            return db.execute(statement, values).fetchall()

    def messages(self, kind: type[Message], query: str, *values: object) -> list[Message]:
        """From a query for one column of JSON. A row that cannot be read is left out, so that the rest still work."""
        found = []
        for (body,) in self.run(query, *values):
            try:
                found.append(adapter(kind).validate_json(body))
            except ValueError:
                log.warning("a stored %s cannot be read, and is left out", kind.__name__)
        return found

    def note(self, name: str) -> str | None:
        """From the table `notes`, which each database has for what there is only one of."""
        return next((body for (body,) in self.run("SELECT body FROM notes WHERE name = ?", name)), None)

    def save_note(self, name: str, body: str) -> None:
        self.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, body)

    def used_bytes(self) -> int:
        """Without the free pages, which new rows take before the file grows."""
        pages = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return self.run(f"SELECT (page_count - freelist_count) * page_size FROM {pages}")[0][0]

    def scrub(self) -> None:
        """Leave nothing of deleted rows in the files."""
        with self._lock:
            self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._lock:
            self._db.close()
