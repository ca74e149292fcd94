"""Incidents, modes and the outbox, in SQLite. What cannot be written, as on a full disk, waits in memory."""

import json
import logging
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import astuple
from pathlib import Path

from afoot_alerts.modes import Modes
from afoot_alerts.notices import Delivery
from afoot_proto.incidents import Incident
from afoot_proto.schemas import adapter
from afoot_runtime.database import Database, as_json

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent / "migrations"
RETRY_S = 2.0


class Ledger:
    def __init__(self, path: Path) -> None:
        self._db, self._lock = Database(path, MIGRATIONS), threading.Lock()
        self._incidents: dict[str, Incident] = {}  # these four are what is not written yet
        self._deliveries: dict[str, Delivery] = {}
        self._confirmed: set[str] = set()
        self._modes: Modes | None = None
        self._stored_modes, self._retry_s = self.modes(), 0.0
        self.problem: str | None = None

    def modes(self) -> Modes:
        return adapter(Modes).validate_json(self._db.note("modes") or "{}")

    def recent(self, ended: int) -> list[Incident]:
        """The incidents that ended last, then the open ones."""
        latest = self._select("WHERE end_s IS NOT NULL ORDER BY end_s DESC LIMIT ?", ended)
        return latest[::-1] + self._select("WHERE end_s IS NULL ORDER BY start_s")

    def unpublished(self) -> list[Incident]:
        return self._select("WHERE NOT published ORDER BY start_s")

    def outbox(self) -> list[Delivery]:
        with self._lock:
            stored = [Delivery(*row) for row in self._db.run("SELECT * FROM outbox ORDER BY rowid")]
            return [each for each in (*stored, *self._deliveries.values()) if each.id not in self._confirmed]

    def record(self, incidents: Iterable[Incident], deliveries: Iterable[Delivery], modes: Modes, t_s: float) -> None:
        """All of it together, or none."""
        with self._lock:
            self._incidents |= {incident.id: incident for incident in incidents}
            self._deliveries |= {delivery.id: delivery for delivery in deliveries}
            self._modes = deepcopy(modes) if modes != self._stored_modes else None
            if (self._incidents or self._deliveries or self._confirmed or self._modes) and t_s >= self._retry_s:
                self._write()
                self._retry_s = t_s + RETRY_S if self.problem else 0

    def confirm(self, delivery: Delivery) -> None:
        with self._lock:
            self._confirmed.add(delivery.id)
            self._write()

    def mark_published(self, incident: Incident) -> None:
        with self._trying():
            same = "id = ? AND json_extract(body, '$.revision') = ?"
            self._db.run(f"UPDATE incidents SET published = 1 WHERE {same}", incident.id, incident.revision)

    def targets(self) -> list[str]:
        """The addresses that were told of incidents when the outbox was last readdressed."""
        return json.loads(self._db.note("targets") or "[]")

    def readdress(self, old: Iterable[Delivery], new: Iterable[Delivery], targets: list[str]) -> None:
        with self._lock:
            self._deliveries |= {each.id: each for each in new}
            self._confirmed |= {each.id for each in old}
            self._write()
        if targets != self.targets():
            with self._trying():
                self._db.save_note("targets", json.dumps(targets))

    def forget(self, before_s: float, scrub: bool = False) -> None:
        """The gateway keeps the history, so an incident that has ended and reached it is needed only briefly."""
        with self._trying():
            self._db.run("DELETE FROM incidents WHERE end_s < ? AND (published OR ?)", before_s, scrub)
            if scrub:
                self._db.scrub()

    def close(self) -> None:
        self._db.close()

    def _write(self) -> None:
        try:
            with self._db.transaction() as db:
                for each in self._incidents.values():
                    row = each.id, each.start_s, each.end_s, as_json(each)
                    db.execute("INSERT OR REPLACE INTO incidents VALUES (?, ?, ?, ?, 0)", row)
                db.executemany(
                    "INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?)", map(astuple, self._deliveries.values())
                )
                db.executemany("DELETE FROM outbox WHERE id = ?", zip(self._confirmed))
                if self._modes:
                    self._db.save_note("modes", as_json(self._modes))
        except sqlite3.Error as error:
            if not self.problem:
                log.error("cannot store incidents (%s); alerts still go out", error)
            self.problem = f"cannot store incidents ({error})"
        else:
            self._stored_modes = self._modes or self._stored_modes
            self._incidents, self._deliveries, self._confirmed, self._modes, self.problem = {}, {}, set(), None, None

    @contextmanager
    def _trying(self) -> Iterator[None]:
        """For housekeeping, which can be left for another time."""
        try:
            yield
        except sqlite3.Error as error:
            log.debug("housekeeping failed: %s", error)

    def _select(self, clause: str, *values: object) -> list[Incident]:
        return self._db.messages(Incident, f"SELECT body FROM incidents {clause}", *values)
