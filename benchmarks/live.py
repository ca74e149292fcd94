"""Memory, CPU and latency of `afoot watch` on one 720p source, with people and with a still room."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import httpx
import numpy as np
import psutil

from harness import AFOOT, DATA

SECONDS = 40
SCENES = {"people coming and going": "scale=1280:720", "a still room": "scale=1280:720,trim=end_frame=1,loop=-1:1"}


def main() -> None:
    for title, scene in SCENES.items():
        with tempfile.TemporaryDirectory() as folder:
            clip, source = Path(folder) / "room.mp4", DATA / "clips" / "misc-people-come-and-go.mp4"
            options = f"-vf {scene},setpts=N/25/TB -r 25 -t {SECONDS + 10} -g 50 -preset veryfast".split()
            subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, clip], check=True)
            print(f"{title}: {_watch(clip)}", flush=True)


def _watch(clip: Path) -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [AFOOT, "watch", str(clip), "--port", str(port), "--data-dir", str(clip.parent)]
    process = psutil.Popen(command, env=os.environ | {"AFOOT_TOKEN": "benchmark"}, stderr=subprocess.DEVNULL)
    latencies_s: dict[str, float] = {}
    start_s, warm_cpu_s, own_mb, helper_mb = time.time(), 0.0, 0.0, 0.0
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers={"Authorization": "Bearer benchmark"}) as api:
        while (passed_s := time.time() - start_s) < SECONDS:
            if passed_s < SECONDS / 2:  # polling costs CPU too, so that is measured in the second half
                with suppress(httpx.TransportError):
                    if updated := api.get("/api/state").json()["cameras"][0]["updated_at"]:
                        latencies_s.setdefault(updated, time.time() - datetime.fromisoformat(updated).timestamp())
                warm_cpu_s = sum(process.cpu_times()[:4])
            own_mb = max(own_mb, process.memory_info().rss / 2**20)
            with suppress(psutil.NoSuchProcess):
                helper_mb = max(helper_mb, sum(child.memory_info().rss for child in process.children()) / 2**20)
            time.sleep(0.005)
    core_share = (sum(process.cpu_times()[:4]) - warm_cpu_s) / (SECONDS / 2)
    process.terminate()
    process.wait()
    return (
        f"{1000 * np.quantile(list(latencies_s.values()), 0.95):.0f} ms to /api/state at the 95th percentile, "
        f"{core_share:.1%} of a core, {own_mb:.0f} MB at most (the furniture look's own process: {helper_mb:.0f} MB)"
    )


if __name__ == "__main__":
    main()
