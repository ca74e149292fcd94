"""The gateway's database."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import NamedTuple, TypeVar

from afoot_proto.activities import CheckResult
from afoot_proto.catalogue import BY_KIND
from afoot_proto.incidents import Incident
from afoot_proto.mobility import Assessment, Habit
from afoot_runtime.database import Database, as_json

MIGRATIONS = Path(__file__).parent / "migrations"
LONGEST_SPAN_S = 3600
MAX_REPLAYS = 2000  # about 60 MB
MAX_BYTES = 500_000_000  # a usual year takes a seventh of it, but a posture that flickers could take gigabytes
# What goes when that is reached, the least valuable first. Each deletes a batch that takes a moment at most.
THINNINGS = (
    "DELETE FROM spans WHERE start_s <= (SELECT max(start_s) FROM (SELECT start_s FROM spans ORDER BY 1 LIMIT 5000))",
    "DELETE FROM snapshots WHERE rowid IN (SELECT rowid FROM snapshots ORDER BY rowid LIMIT 1000)",
    "DELETE FROM replays WHERE rowid IN (SELECT rowid FROM replays ORDER BY rowid LIMIT 10)",
    "DELETE FROM incidents WHERE id IN (SELECT id FROM incidents WHERE end_s IS NOT NULL ORDER BY start_s LIMIT 100)",
    "DELETE FROM results WHERE rowid IN (SELECT rowid FROM results ORDER BY rowid LIMIT 100)",
)

Result = TypeVar("Result", Assessment, CheckResult)


class Span(NamedTuple):
    start_s: float
    camera: str
    person: int
    kind: str  # posture or activity
    label: str
    end_s: float


class Day(NamedTuple):
    day: str
    lying_s: float
    sitting_s: float
    on_foot_s: float


def day_bounds(day: date, zone: tzinfo | None) -> tuple[float, float]:
    start, end = (datetime.combine(each, time(), zone).timestamp() for each in (day, day + timedelta(1)))
    return start, end


class History:
    def __init__(self, path: Path) -> None:
        self._db = Database(path, MIGRATIONS)
        self.note, self.save_note = self._db.note, self._db.save_note

    def save_incident(self, incident: Incident) -> None:
        """An older revision, delivered late or again, changes nothing."""
        self._db.run(
            "INSERT INTO incidents VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT DO UPDATE SET end_s = ?3, revision = ?4, body = ?5 WHERE revision < ?4 "
            "OR (revision = ?4 AND end_s IS NULL)",
            incident.id, incident.start_s, incident.end_s, incident.revision, as_json(incident),
        )  # fmt: skip

    def incident(self, name: str) -> Incident | None:
        return next(iter(self._incidents("WHERE id = ?", name)), None)

    def still_open(self) -> list[Incident]:
        return self._incidents("WHERE end_s IS NULL ORDER BY start_s")

    def newest(self, limit: int, before: Incident | None = None) -> list[Incident]:
        start_s, name = (before.start_s, before.id) if before else (math.inf, "")
        return self._incidents(
            "WHERE (start_s, id) < (?, ?) ORDER BY start_s DESC, id DESC LIMIT ?", start_s, name, limit
        )

    def incidents_between(self, start_s: float, end_s: float) -> list[Incident]:
        return self._incidents("WHERE start_s >= ? AND start_s < ? ORDER BY start_s", start_s, end_s)

    def all_incidents(self) -> Iterator[list[Incident]]:
        batch = self.newest(1000)
        while batch:
            yield batch
            batch = self.newest(1000, batch[-1])

    def save_replay(self, incident: str, body: bytes) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO replays SELECT id, ? FROM incidents WHERE id = ?", zlib.compress(body), incident
        )

    def replay(self, incident: str) -> bytes | None:
        rows = self._db.run("SELECT body FROM replays WHERE incident = ?", incident)
        return zlib.decompress(rows[0][0]) if rows else None

    def save_time(self, spans: Iterable[Span], days: Mapping[str, Sequence[float]]) -> None:
        """A span replaces its earlier, shorter self. The days' seconds are added."""
        with self._db.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO spans VALUES (?, ?, ?, ?, ?, ?)", spans)
            db.executemany(
                "INSERT INTO days VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE "
                "SET lying_s = lying_s + ?2, sitting_s = sitting_s + ?3, on_foot_s = on_foot_s + ?4",
                [(day, *seconds) for day, seconds in days.items()],
            )

    def spans(self, start_s: float, end_s: float) -> list[Span]:
        query = "SELECT * FROM spans WHERE start_s >= ? AND start_s < ? AND end_s > ?"
        return list(map(Span._make, self._db.run(query, start_s - 2 * LONGEST_SPAN_S, end_s, start_s)))

    def all_spans(self) -> Iterator[list[Span]]:
        query = "SELECT * FROM spans WHERE (start_s, camera, person, kind) > (?, ?, ?, ?) LIMIT 2000"
        rows = self._db.run(query, -1, "", 0, "")
        while rows:
            yield list(map(Span._make, rows))
            rows = self._db.run(query, *rows[-1][:4])

    def days(self, first: date = date.min) -> list[Day]:
        return list(map(Day._make, self._db.run("SELECT * FROM days WHERE day >= ?", first.isoformat())))

    def save_habit(self, day: date, habit: Habit) -> None:
        self._db.run(
            "INSERT INTO habits VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET total = total + ?3, count = count + 1",
            day.isoformat(), habit.kind, habit.value,
        )  # fmt: skip

    def habits(self) -> list[tuple[str, str, float, int]]:
        """Each day's mean, and how many it is of."""
        return self._db.run("SELECT day, kind, round(total / count, 2), count FROM habits")

    def save_result(self, result: Assessment | CheckResult) -> None:
        row = BY_KIND[type(result)].name, result.id, result.t_s, as_json(result)
        self._db.run("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", *row)

    def results(self, kind: type[Result], limit: int, name: str | None = None) -> list[Result]:
        """Newest first."""
        query = "SELECT body FROM results WHERE kind = ?1 AND (?2 IS NULL OR id = ?2) ORDER BY t_s DESC LIMIT ?3"
        return self._db.messages(kind, query, BY_KIND[kind].name, name, limit)

    def log_snapshot(self, t_s: float, camera: str, who: str, refusal: str | None) -> None:
        self._db.run("INSERT INTO snapshots VALUES (?, ?, ?, ?)", t_s, camera, who, refusal)

    def snapshots(self, limit: int) -> list[tuple[float, str, str, str | None]]:
        return self._db.run("SELECT * FROM snapshots ORDER BY rowid DESC LIMIT ?", limit)

    def prune(self, keep_days: int, zone: tzinfo | None) -> None:
        """Days are counted among those on record, so a clock that is set years ahead deletes nothing."""
        if len(days := self.days()) > keep_days:
            first = days[-keep_days].day
            self._delete_before(day_bounds(date.fromisoformat(first), zone)[0], first)
        newest = "SELECT rowid FROM replays ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        self._db.run(f"DELETE FROM replays WHERE rowid <= ({newest})", MAX_REPLAYS)

    def thin(self) -> bool:
        """If it is over its limit, delete a batch of the oldest rows. True if any went."""
        with self._db.transaction() as db:
            return self._db.used_bytes() > MAX_BYTES and any(db.execute(each).rowcount for each in THINNINGS)

    def delete_all(self) -> None:
        """All but the open incidents, the settings and the logins."""
        self._delete_before(math.inf, "9999")
        self._db.run("DELETE FROM replays")
        self._db.scrub()

    def close(self) -> None:
        self._db.close()

    def _delete_before(self, t_s: float, day: str) -> None:
        with self._db.transaction() as db:
            db.execute("DELETE FROM incidents WHERE end_s < ?", [t_s])
            db.execute("DELETE FROM spans WHERE start_s < ?", [t_s])
            db.execute("DELETE FROM snapshots WHERE t_s < ?", [t_s])
            db.execute("DELETE FROM results WHERE t_s < ?", [t_s])
            db.execute("DELETE FROM days WHERE day < ?", [day])
            db.execute("DELETE FROM habits WHERE day < ?", [day])

    def _incidents(self, clause: str, *values: object) -> list[Incident]:
        return self._db.messages(Incident, f"SELECT body FROM incidents {clause}", *values)
