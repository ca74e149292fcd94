"""Real video at full load under `afoot watch`: whether memory, threads, open files and queues stay flat."""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import psutil

from afoot_proto.incidents import TECHNICAL
from harness import DATA, stopping
from support.servers import Watch, Webhook

SAMPLE_S, REPORTS = 2, 12
CLIPS, HOLD_S = 6, 14  # every other clip is a fall, held for long enough to be alerted
# How far the median of the last quarter may exceed that of the second. The first is left for warming up.
ALLOWED = {"memory_mb": 20, "threads": 2, "files": 3, "queued": 10, "outbox": 2}

Sample = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", nargs="?", type=float, default=60)
    parser.add_argument("--cameras", type=int, default=8, help="each 720p at 25 frames a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Webhook() as webhook, stopping() as processes:
        folder, seconds = Path(name), 60 * options.minutes
        cameras = {f"room {n}": {"source": each} for n, each in enumerate(_sources(folder, options.cameras, seconds))}
        watch = Watch(processes, folder, settings={"cameras": cameras, "notify": webhook.url, "delays": {}})
        samples = list(_samples(watch, seconds))
        faults = list(_faults(watch, webhook, samples))
    print(f"FAILED: {'; '.join(faults)}" if faults else "Passed: all stayed flat.")
    sys.exit(bool(faults))


def _sources(folder: Path, cameras: int, seconds: float) -> Iterator[str]:
    """Folders of links to the same few clips, which `watch` plays one after another. Each begins with another clip."""
    with (DATA / "clips" / "labels.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["clip"].startswith("le2i")]
    falls, others = ([row for row in rows if row["ends"] == ends] for ends in ("floor", "safe"))
    reels, length_s = [], 0.0
    for row in [each for pair in zip(falls, others, strict=False) for each in pair][:CLIPS]:
        # Backwards too, so that whoever fell gets up, and each incident ends.
        hold = f"tpad=stop_mode=clone:stop_duration={HOLD_S * (row['ends'] == 'floor')}"
        graph = f"fps=25,split[a][b];[a]{hold}[there];[b]reverse[back];[there][back]concat,scale=1280:720"
        reels.append(folder / row["clip"])
        options = "-filter_complex", graph, "-g", "50", "-preset", "veryfast"
        subprocess.run(["ffmpeg", "-v", "error", "-i", DATA / "clips" / row["clip"], *options, reels[-1]], check=True)
        with av.open(reels[-1]) as video:
            length_s += (video.duration or 0) / av.time_base
    for camera in range(cameras):
        (playlist := folder / f"camera {camera}").mkdir()
        for index in range(len(reels) * (int(seconds / length_s) + 2)):
            (playlist / f"{index:06}.mp4").symlink_to(reels[(camera + index) % len(reels)])
        yield str(playlist)


def _samples(watch: Any, seconds: float) -> Iterator[Sample]:
    process, start_s, reports = psutil.Process(watch.process.pid), time.monotonic(), 0
    while (passed_s := time.monotonic() - start_s) < seconds:
        time.sleep(SAMPLE_S)
        metrics, children_mb = watch.api.get("/metrics").text, 0.0
        with suppress(psutil.NoSuchProcess):
            children_mb = sum(child.memory_info().rss for child in process.children()) / 1e6
        sample = {
            "minute": passed_s / 60,
            "memory_mb": process.memory_info().rss / 1e6,
            "children_mb": children_mb,
            "threads": process.num_threads(),
            "files": process.num_fds(),
            "queued": watch.sample(metrics, "afoot_queue_depth"),
            "outbox": watch.sample(metrics, "afoot_outbox"),
            "stored_mb": sum(file.stat().st_size for file in (watch.folder / "afoot-data").glob("*.db*")) / 1e6,
            "cpu_s": sum(process.cpu_times()[:4]),
            "analysed": watch.sample(metrics, "afoot_frames_analysed_total"),
            "dropped": watch.sample(metrics, "afoot_frames_dropped_total"),
            "failures": watch.sample(metrics, "afoot_message_failures_total"),
        }
        if not reports:
            print("".join(f"{name:>12}" for name in sample))
        if passed_s >= reports * (seconds - 2 * SAMPLE_S) / REPORTS:
            reports += 1
            print("".join(f"{value:12.1f}".replace(".0", "  ") for value in sample.values()), flush=True)
        yield sample


def _faults(watch: Any, webhook: Any, samples: list[Sample]) -> Iterator[str]:
    quarter = max(1, len(samples) // 4)
    for name, allowed in ALLOWED.items():
        values = [each[name] for each in samples]
        early, late = statistics.median(values[quarter : 2 * quarter]), statistics.median(values[-quarter:])
        print(f"{name}: {early:.0f} in the second quarter, {late:.0f} in the last, {max(values):.0f} at most")
        if late > early + allowed:
            yield f"{name} grows"
    kinds = Counter(kind for kind, event in webhook.events() if event == "alert")
    print(f"alerts: {dict(kinds)}")
    if not kinds["on_floor"]:
        yield "no fall was alerted"
    yield from (post["message"] for post in webhook.confirmed if post["event"] == "alert" and post["kind"] in TECHNICAL)
    if samples[-1]["failures"] or samples[-1]["analysed"] == samples[-quarter]["analysed"]:
        yield "messages failed, or frames were no longer analysed"
    watch.process.terminate()
    if watch.process.wait(30):
        yield "it did not stop cleanly"


if __name__ == "__main__":
    main()
