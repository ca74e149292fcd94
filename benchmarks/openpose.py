"""OpenPose's full-size networks at 656 x 368 in batches beside a plain run, and the decoder.

The weights are seeded, which changes no timing but the decoder's: so that is timed apart, on drawn maps.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from afoot_keypoints.openpose.convert import caffe_to_onnx
from afoot_keypoints.openpose.decode import decode
from afoot_keypoints.openpose.layout import BY_CHANNELS
from afoot_keypoints.openpose.network import PoseNetwork
from afoot_runtime import cuda
from afoot_runtime.errors import AfootError
from support import caffe_networks
from support.pose_maps import SIZE, crowd, draw, recovered

CROWDS = 100
LEAST_S = 2.0  # for each timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda" if cuda.gpu_count() else "cpu")
    parser.add_argument("--networks", nargs="*", choices=["body25", "coco"], default=["body25", "coco"])
    parser.add_argument("--batches", nargs="+", type=int, default=[1, 2, 4, 8, 16])
    parser.add_argument("--threads", type=int, default=1)
    chosen = parser.parse_args()
    _decoder()
    for name in chosen.networks:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"{name}.onnx"
            path.write_bytes(caffe_to_onnx(*getattr(caffe_networks, name)().write(Path(folder)))[1])
            _network(path, 0 if chosen.device == "cuda" else None, chosen.batches, chosen.threads)


def _decoder() -> None:
    for layout in BY_CHANNELS.values():
        for count in (5, 10):
            exact, times_s = 0, []
            for people in (crowd(count, layout, seed) for seed in range(CROWDS)):
                maps, start_s = draw(people, layout), time.thread_time()
                found = decode(maps, layout)
                times_s.append(time.thread_time() - start_s)
                exact += recovered(people, found)
            median_ms = 1000 * statistics.median(times_s)
            print(f"decoder, {layout.name}, {count} people: {median_ms:.2f} ms; {exact} of {CROWDS} crowds exact")


def _network(path: Path, gpu: int | None, batches: list[int], threads: int) -> None:
    """From the input in the host's memory to the maps there. The plain run is float32, one frame at a time."""
    inputs = np.random.default_rng(0).uniform(0, 255, (max(batches), 3, *SIZE[::-1])).astype(np.float32)
    clock = time.process_time if gpu is None and threads == 1 else time.perf_counter  # other work does not count
    plain = 1 / _seconds(clock, partial(PoseNetwork(path, SIZE, gpu, False, threads).maps, inputs[:1]))
    title = f"{path.stem}, {'CPU' if gpu is None else 'GPU'}"
    print(f"{title}, plain: {plain:.2f} frames/s", flush=True)
    for batch in batches:
        run = partial(PoseNetwork(path, SIZE, gpu, True, threads).maps, inputs[:batch])
        if gpu is not None:
            run()
        rate, precision = batch / _seconds(clock, run), "float32" if gpu is None else "half"
        print(f"{title}, {precision}, batch {batch}: {rate:.2f} frames/s, {rate / plain:.2f} x plain", flush=True)


def _seconds(clock: Callable[[], float], run: Callable[[], object]) -> float:
    times_s: list[float] = []
    while sum(times_s) < LEAST_S:
        start_s = clock()
        run()
        times_s.append(clock() - start_s)
    return statistics.median(times_s)


if __name__ == "__main__":
    try:
        main()
    except AfootError as error:
        sys.exit(str(error))
