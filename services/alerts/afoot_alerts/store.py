"""Incidents and the outbox, in SQLite."""

import sqlite3
import threading
from collections.abc import Iterable
from dataclasses import astuple
from pathlib import Path

from pydantic import TypeAdapter

from afoot_alerts.notices import Delivery
from afoot_proto.incidents import Incident
from afoot_runtime.errors import AfootError

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
INCIDENT = TypeAdapter(Incident)


class Store:
    """Safe to share between threads. Each write is on disk when it returns."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(path, check_same_thread=False, timeout=1)
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise AfootError(f"{path} was written by a newer Afoot")
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                self._db.executescript(f"BEGIN; {migration.read_text()}; PRAGMA user_version = {number}; COMMIT")
        except sqlite3.Error as error:
            raise AfootError(f"{path}: {error}") from None

    def save(self, incident: Incident, deliveries: Iterable[Delivery] = ()) -> None:
        row = incident.id, incident.start_s, incident.end_s, INCIDENT.dump_json(incident).decode()
        with self._lock, self._db:
            self._db.execute("INSERT OR REPLACE INTO incidents VALUES (?, ?, ?, ?)", row)
            self._enqueue(deliveries)

    def readdress(self, old: Delivery, new: Iterable[Delivery]) -> None:
        with self._lock, self._db:
            self._enqueue(new)
            self._db.execute("DELETE FROM outbox WHERE id = ?", [old.id])

    def confirm(self, delivery: Delivery) -> None:
        self.readdress(delivery, ())

    def outbox(self) -> list[Delivery]:
        with self._lock:
            return [Delivery(*row) for row in self._db.execute("SELECT * FROM outbox ORDER BY rowid")]

    def still_open(self) -> list[Incident]:
        return self._select("WHERE end_s IS NULL ORDER BY start_s")

    def get(self, name: str) -> Incident | None:
        return next(iter(self._select("WHERE id = ?", name)), None)

    def newest(self, limit: int, before: Incident | None = None) -> list[Incident]:
        start_s, name = (before.start_s, before.id) if before else (float("inf"), "")
        return self._select("WHERE (start_s, id) < (?, ?) ORDER BY start_s DESC, id DESC LIMIT ?", start_s, name, limit)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _enqueue(self, deliveries: Iterable[Delivery]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?)", map(astuple, deliveries))

    def _select(self, clause: str, *values: object) -> list[Incident]:
        with self._lock:
            rows = self._db.execute(f"SELECT body FROM incidents {clause}", values).fetchall()
        return [INCIDENT.validate_json(body) for (body,) in rows]
