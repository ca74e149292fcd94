"""The six services on RabbitMQ: latency from capture to decision, memory, and how many 720p cameras they carry."""

import json
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from afoot_proto.catalogue import PUBLIC
from afoot_proto.status import SERVICES
from afoot_runtime.broker.topology import declare_own
from harness import pacing_clip
from support.broker import Broker
from support.stack import Stack

WARM_UP_S, SECONDS = 15, 25
LOADS = (1, 1), (8, 1), (16, 1), (24, 1)  # cameras, and workers


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Broker(Path(name) / "broker") as broker:
        clip = pacing_clip(Path(name), WARM_UP_S + SECONDS + 70)
        for cameras, workers in LOADS:
            (folder := Path(name) / f"{cameras}-{workers}").mkdir()
            settings = {"cameras": {f"room {number}": {"source": str(clip)} for number in range(cameras)}}
            with Stack(folder, broker, settings, [*SERVICES, *(f"keypoints-{n}" for n in range(1, workers))]) as stack:
                print(f"{cameras:2} cameras, {workers} workers: {_measure(stack, broker, cameras)}", flush=True)


def _measure(stack: Any, broker: Any, cameras: int) -> str:
    """The decision is made on the postures message, so this listens for that beside the alerts service."""
    delays_s: dict[str, list[float]] = defaultdict(list)

    def hear(channel: object, method: object, properties: object, body: bytes) -> None:
        postures = json.loads(body)
        delays_s[postures["camera"]].append(time.time() - postures["t_s"])

    stack.wait_until_watching()
    if cameras == 1:
        print(f"Memory during the first look for furniture: {_memory(stack, WARM_UP_S)}; after it: {_memory(stack, 1)}")
    else:
        time.sleep(WARM_UP_S + 2 * cameras)  # each camera's first look takes a second or two
    with broker.channel() as channel:
        channel.basic_consume(declare_own(channel, "benchmark", PUBLIC, ["postures.#"]), hear, auto_ack=True)
        time.sleep(SECONDS)
    rates = [len(delays_s[f"room {number}"]) / SECONDS for number in range(cameras)]
    slowest_ms = 1000 * np.quantile(np.concatenate(list(delays_s.values())), 0.95)
    return f"{slowest_ms:.0f} ms at the 95th percentile; {min(rates):.1f} to {max(rates):.1f} frames a second each"


def _memory(stack: Any, seconds: float) -> str:
    """The peak of the services and their children together."""
    services = [psutil.Process(each.pid) for each in stack.processes.values()]
    samples, end_s = [], time.monotonic() + seconds
    while time.monotonic() < end_s:
        with suppress(psutil.NoSuchProcess):
            children = [child for each in services if "keypoints" in each.cmdline() for child in each.children()]
            usage = [each.memory_full_info() for each in (*services, *children)]
            samples.append((sum(each.pss for each in usage), sum(each.rss for each in usage)))
        time.sleep(0.02)
    shared_mb, summed_mb = np.max(samples, 0) / 1e6
    return f"{shared_mb:.0f} MB ({summed_mb:.0f} MB if shared libraries count once for each process)"


if __name__ == "__main__":
    main()
