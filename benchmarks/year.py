"""A simulated year through the real pose, activity, alerts and gateway services, and ten times the usual input.

The year is thinned. Each day has half a minute of skeletons from each camera: someone walks in, falls, is alerted and
answered for, gets up and leaves. The rest of the day is 24 jumps of the clock, which bring the timeline's 3000 spans.
One address takes every notification, and another refuses them all.
"""

import argparse
import gc
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

import psutil

from afoot_alerts.courier import MAX_WAITING
from afoot_gateway.history import MAX_BYTES, day_bounds
from afoot_proto.activities import Activities, PersonActivity
from afoot_proto.commands import Command
from afoot_proto.home import Camera
from afoot_runtime.settings import Expected, Settings
from harness import AFOOT, DATA, measure
from support.figures import FALL, LIE, STAND, at, filmed, renumbered, skeleton_file
from support.household import Household
from support.servers import Webhook, eventually

FIRST_DAY, ZONE = date(2027, 1, 1), "Europe/Berlin"
SCRIPT = [*FALL, at(19, LIE, -0.4), at(21, STAND, -0.4), at(24, STAND, -0.4), at(28, STAND, 4)]
SCRIPT_S, ANSWERED_S, FPS = 32, 16, 4
SPANS_AN_HOUR = 125
FLAT = 1.03  # from the second quarter's end to the year's
LINEAR = 1.3  # times the growth that is in proportion to the input


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["year", "limit", "tenfold"], help="by default, all three")
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--cameras", type=int, default=1)
    options = parser.parse_args()
    logging.disable()
    parts = {"year": lambda: _year(options.days, options.cameras), "limit": _limit, "tenfold": _tenfold}
    faults = [fault for name, part in parts.items() if options.part in (None, name) for fault in part()]
    print(f"FAILED: {'; '.join(faults)}" if faults else "Passed.")
    sys.exit(bool(faults))


@contextmanager
def _household(cameras: int, *urls: str) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        rooms, daily = {f"room {n}": Camera("") for n in range(cameras)}, (Expected("walking", time(0)),)
        settings = Settings(rooms, urls, time_zone=ZONE, data_dir=Path(folder), expected=daily)
        with Household(settings, day_bounds(FIRST_DAY, settings.zone)[0] - 1) as home:
            yield home


def _year(days: int, cameras: int) -> Iterator[str]:
    scenes, process, alerts, rows = filmed(SCRIPT, seconds=SCRIPT_S, fps=FPS), psutil.Process(), set(), []
    with Webhook() as live, Webhook() as dead, _household(cameras, live.url, dead.url) as home:
        dead.status = 503
        print("  day  messages  memory MB  objects  threads  files  outbox  history MB  alerts MB")
        for day in range(1, days + 1):
            _live_a_day(home, day, scenes)
            eventually(lambda: not home.gateway.state().channels[0].waiting or home.beat(home.clock() + 1))
            alerts |= {post["id"] for post in live.confirmed if post["event"] == "alert"}
            for kept in (live.tries, live.confirmed, dead.tries):
                kept.clear()
            if day * 12 // days > (day - 1) * 12 // days:
                memory_mb, waiting = process.memory_info().rss / 1e6, home.gateway.state().channels[1].waiting
                rows.append((memory_mb, waiting, _bytes(home, "history")))
                print(
                    f"{day:5}{home.handled:10}{memory_mb:11.1f}{len(gc.get_objects()):9}{process.num_threads():9}"
                    f"{process.num_fds():7}{waiting:8}{rows[-1][2] / 1e6:12.1f}{_bytes(home, 'alerts') / 1e6:11.1f}",
                    flush=True,
                )
    print(f"{days * cameras} falls, {len(alerts)} alerts")
    if len(alerts) != days * cameras:
        yield "the alerts are not one for each fall"
    if days >= 365 and rows[-1][0] > FLAT * rows[5][0]:
        yield "memory grows"
    if any(waiting > MAX_WAITING or size > MAX_BYTES for _, waiting, size in rows):
        yield "the outbox or the history is over its limit"


def _live_a_day(home: Any, day: int, scenes: list[Any]) -> None:
    start_s, end_s = day_bounds(FIRST_DAY + timedelta(day - 1), home.settings.zone)
    for scene in scenes:
        t_s = start_s + scene.t_s
        if scene.frame % FPS == 0:
            home.beat(t_s)
        home.clock.t_s, visit = t_s, renumbered(scene, {1: day})
        home.send(*(replace(visit, camera=name, t_s=t_s, epoch=f"week {day // 7}") for name in home.settings.cameras))
        if scene.frame == ANSWERED_S * FPS:
            home.send(Command(f"answer {day}", "acknowledge", t_s, by="Ana"))
    for hour in range(1, 25):
        home.beat(t_s := start_s + hour * (end_s - start_s) / 24.5)
        home.send(*(_spans(name, t_s - 3000, SPANS_AN_HOUR, 24) for name in home.settings.cameras))


def _spans(camera: str, start_s: float, count: int, each_s: float) -> Activities:
    ended = (PersonActivity(1, "walking", start_s + n * each_s, start_s + (n + 1) * each_s) for n in range(count))
    return Activities(camera, start_s + count * each_s, (), tuple(ended))


def _bytes(home: Any, database: str) -> int:
    return sum(file.stat().st_size for file in home.settings.data_dir.glob(f"{database}.db*"))


def _limit() -> Iterator[str]:
    """A label that changes twice a second, until it would have filled the history's limit and a fifth more."""
    with _household(1) as home:
        spans = largest = 0
        full_at: float = float("inf")
        while spans < 1.2 * full_at:
            home.send(message := _spans("room 0", home.clock(), 10_000, 0.5))
            for tick in range(4):
                home.beat(message.t_s + tick / 4)
            spans, largest = spans + len(message.ended), max(largest, _bytes(home, "history"))
            full_at = min(full_at, spans) if largest >= MAX_BYTES else full_at
    print(f"{spans} spans: the history took {largest / 1e6:.0f} MB at most, of {MAX_BYTES / 1e6:.0f}")
    if largest > 1.02 * MAX_BYTES:
        yield "the history outgrows its limit"


def _tenfold() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:

        def services(days: int, cameras: int) -> list[str]:
            return [sys.executable, __file__, "year", f"--days={days}", f"--cameras={cameras}"]

        def video(times: int) -> list[str]:
            path, clip = f"{name}/{times}.mp4", DATA / "clips" / "le2i-01.mp4"
            loop = ["-stream_loop", str(10 * times - 1)] if times else ["-t", "0.1"]
            subprocess.run(["ffmpeg", "-v", "error", *loop, "-i", clip, "-c", "copy", path], check=True)
            return [AFOOT, "analyze", "--json", path]

        def keypoints(times: int) -> list[str]:
            laps = [(SCRIPT_S * lap + t_s, pose) for lap in range(max(1, 10 * times)) for t_s, pose in SCRIPT]
            seconds = 10 * SCRIPT_S * times or 1
            return [AFOOT, "analyze", "--json", skeleton_file(Path(name) / f"{times}.jsonl", laps, seconds=seconds)]

        inputs = {
            "the services, 5 days and 50": lambda times: services(5 * times, 1),
            "the services, 1 camera and 10": lambda times: services(5 * bool(times), times),
            "analyze, 1 minute of video and 10": video,
            "analyze, 5 minutes of keypoints and 50": keypoints,
        }
        for title, command in inputs.items():
            start_up, usual, tenfold = (measure(command(times)) for times in (0, 1, 10))
            usual_s, tenfold_s = usual.cpu_s - start_up.cpu_s, tenfold.cpu_s - start_up.cpu_s
            print(
                f"{title}: {usual_s:.1f} and {tenfold_s:.1f} CPU s after start-up ({tenfold_s / usual_s:.1f} times), "
                f"{usual.peak_mb:.0f} and {tenfold.peak_mb:.0f} MB at most",
                flush=True,
            )
            if tenfold_s > 10 * LINEAR * usual_s or tenfold.peak_mb > 10 * usual.peak_mb:
                yield f"{title}: more than linear"


if __name__ == "__main__":
    main()
