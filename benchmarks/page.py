"""How long each query takes with a year of history, and how long an alert takes from due to delivered."""

import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from datetime import date, datetime, timedelta
from itertools import cycle
from pathlib import Path

from afoot.assessing import assess
from afoot_gateway.history import History, Span, day_bounds
from afoot_proto.activities import CheckResult
from afoot_proto.incidents import Incident
from afoot_proto.mobility import Assessment, Habit, Trial
from afoot_runtime.database import as_json
from harness import DATA
from support.figures import FALL, skeleton_file
from support.post import MailServer
from support.servers import Watch, Webhook, eventually

DAYS, SPANS_A_DAY, INCIDENTS_A_DAY = 365, 3000, 10
PATHS = (
    "/", "/api/state", "/api/setup", "/api/incidents", "/api/incidents?limit=1000&before=100-0", "/api/incidents/300-1",
    "/api/timeline", f"/api/timeline?day={date.today() - timedelta(200)}", "/api/days?count=365",
    "/api/export/days.csv", "/api/export/incidents.csv", "/api/export/timeline.csv",
    "/api/tests", "/api/tests/0/report", "/api/tests/live", "/api/habits", "/api/checks",
)  # fmt: skip


def main() -> None:
    processes: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryDirectory() as name:
        try:
            _queries(Path(name), processes)
            _deliveries(Path(name), processes)
        finally:
            for process in processes:
                process.kill()


def _queries(folder: Path, processes: list[subprocess.Popen[bytes]]) -> None:
    (folder / "afoot-data").mkdir()
    _fill(path := folder / "afoot-data" / "history.db")
    print(f"A year: {DAYS * SPANS_A_DAY} spans, {DAYS * INCIDENTS_A_DAY} incidents, {path.stat().st_size / 1e6:.0f} MB")
    watch = Watch(processes, folder)
    for route in PATHS:
        first_s = whole_s = 0.0
        for _ in range(3):
            start_s = time.perf_counter()
            with watch.api.stream("GET", route) as reply:
                first_s = max(first_s, time.perf_counter() - start_s)
                size = len(reply.raise_for_status().read())
            whole_s = max(whole_s, time.perf_counter() - start_s)
        print(
            f"{route:42}{1000 * first_s:5.0f} ms to begin,{1000 * whole_s:6.0f} ms for {size / 1000:.0f} kB", flush=True
        )
    watch.process.kill()


def _fill(path: Path) -> None:
    history, labels, step_s = History(path), cycle(["standing", "sitting", "lying"]), 86400 / SPANS_A_DAY
    rows, trials = [], assess("tug", min((DATA / "walk-tests").glob("*.mp4"))).trials
    for back in range(DAYS):
        start_s = day_bounds(day := date.today() - timedelta(back), None)[0]
        times_s = [start_s + step_s * index for index in range(SPANS_A_DAY)]
        spans = [Span(t_s, f"room {int(t_s // 5000 % 4)}", 1, "posture", next(labels), t_s + step_s) for t_s in times_s]
        history.save_time(spans, {str(day): (30000, 20000 + 20 * back, 9000 - 10 * back)})
        for number, t_s in enumerate(times_s[:: SPANS_A_DAY // INCIDENTS_A_DAY]):
            incident = Incident(
                f"{back}-{number}", "on_floor", t_s, t_s, "room 0", how="fell", end_s=t_s + 5, outcome="rose"
            )
            rows.append((incident.id, t_s, incident.end_s, 1, as_json(incident)))
        _fill_mobility(history, back, day, start_s, trials)
    history.close()
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO incidents VALUES (?, ?, ?, ?, ?)", rows)


def _fill_mobility(history: History, back: int, day: date, start_s: float, trials: tuple[Trial, ...]) -> None:
    """Each day has a test, with the curves and sketches of a real one, both habits and three checks."""
    history.save_result(Assessment(str(back), "tug", start_s, "room 0", trials))
    history.save_habit(day, Habit("room 0", start_s, "cadence_per_min", 95 + back / 50))
    history.save_habit(day, Habit("room 0", start_s, "stand_up_s", 2 - back / 1000))
    for hour in (8, 12, 18):
        t_s = start_s + 3600 * hour
        history.save_result(CheckResult(f"{back}-{hour}", "walking", "seen", t_s, t_s + 5, "room 0", 1))


def _deliveries(folder: Path, processes: list[subprocess.Popen[bytes]]) -> None:
    with Webhook() as webhook, MailServer() as mail, socket.create_server(("127.0.0.1", 0)) as silent:
        hanging = [f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/topic" for scheme in ("http", "ntfy")]
        source = skeleton_file(folder / "fall.jsonl", FALL, seconds=9)
        Watch(processes, folder, source, settings={"notify": [*hanging, mail.url, webhook.url]})
        eventually(lambda: webhook.confirmed and mail.letters)
        due_s = datetime.fromisoformat(webhook.confirmed[0]["started_at"]).timestamp() + 2
        print(f"From due to a webhook and a mail server, beside two hanging channels: {time.time() - due_s:.2f} s")


if __name__ == "__main__":
    main()
