"""How many 720p cameras, each with someone walking, `afoot watch` and MediaPipe carry within half a second."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from harness import pacing_clip, peer, stopping
from support.servers import Watch

SECONDS = 20
OURS = 1, 8, 16, 24
THEIRS = {25: (4, 6), 10: (10, 14)}  # cameras, by the frames a second that it is given


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        clip = pacing_clip(Path(name), 150)
        for cameras in OURS:
            (folder := Path(name) / str(cameras)).mkdir()
            print(f"Afoot, {cameras} cameras: {_watch(folder, clip, cameras)}", flush=True)
        for rate, counts in THEIRS.items():
            for cameras in counts:
                print(
                    f"MediaPipe, {cameras} cameras at {rate} frames a second: {_peer(clip, cameras, rate)}", flush=True
                )


def _watch(folder: Path, clip: Path, cameras: int) -> str:
    names = [f"room {number}" for number in range(cameras)]
    with stopping() as processes:
        watch = Watch(processes, folder, settings={"cameras": {name: {"source": str(clip)} for name in names}})
        own = psutil.Process(watch.process.pid)
        time.sleep(10 + 2 * cameras)  # each camera's first look for furniture takes a second or two
        before, cpu_s = watch.api.get("/metrics").text, sum(own.cpu_times()[:2])
        time.sleep(SECONDS)
        after, cpu_s = watch.api.get("/metrics").text, sum(own.cpu_times()[:2]) - cpu_s

        def rise(metric: str, **labels: str) -> float:
            return watch.sample(after, metric, **labels) - watch.sample(before, metric, **labels)

        rates = [rise("afoot_decision_seconds_count", camera=name) / SECONDS for name in names]
        timely = rise("afoot_decision_seconds_bucket", le="0.5") / rise("afoot_decision_seconds_count")
        return (
            f"{timely:.1%} within 500 ms; {min(rates):.1f} to {max(rates):.1f} frames a second each; "
            f"{cpu_s / SECONDS:.0%} of a core; {own.memory_info().rss / 2**20:.0f} MiB"
        )


def _peer(clip: Path, cameras: int, rate: int) -> str:
    """A process for each camera, which all start together."""
    command = [*peer(), "live", str(clip), str(rate), str(time.time() + 3 + cameras), str(SECONDS)]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(cameras)]
    lags_s = [lag_s for each in started for lag_s in json.loads(each.communicate()[0])]
    return f"{sum(lag_s <= 0.5 for lag_s in lags_s) / max(len(lags_s), cameras * rate * SECONDS):.1%} within 500 ms"


if __name__ == "__main__":
    main()
