"""Each command and the Python API, as whole processes, on small and large inputs."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from harness import AFOOT, DATA, measure


def main() -> None:
    print(f"{'':56}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for title, command, repeats in _jobs(Path(folder)):
            run = sorted((measure(command) for _ in range(repeats)), key=lambda run: run.wall_s)[repeats // 2]
            print(f"{title:56}{run.wall_s:8.2f}{run.cpu_s:8.2f}{run.peak_mb:9.0f}", flush=True)


def _jobs(folder: Path) -> Iterator[tuple[str, list[str | Path], int]]:
    def made(name: str, source: Path, options: str, before: str = "") -> Path:
        command = ["ffmpeg", "-v", "error", *before.split(), "-i", str(source), "-an", *options.split()]
        subprocess.run([*command, folder / name], check=True)
        return folder / name

    picture, walk = min((DATA / "stills" / "coco").glob("*.jpg")), DATA / "walk-tests" / "walk-1080p.mp4"
    analyze: list[str | Path] = [AFOOT, "analyze", "--json"]
    yield "afoot --help", [AFOOT, "--help"], 5
    yield "one picture", [*analyze, picture], 5
    yield "one picture, by the Python API", [sys.executable, "-c", f"import afoot; afoot.analyze({str(picture)!r})"], 5
    yield "one picture of 48 megapixels", [*analyze, made("large.jpg", picture, "-s 8000x6000")], 3
    four_k = made("4k.mp4", walk, "-t 4 -r 30 -s 3840x2160 -preset veryfast")
    yield "4 s of 4K", [*analyze, four_k], 3
    yield "4 s of 4K, --every-frame", [*analyze, "--every-frame", four_k], 3
    side_by_side = "-filter_complex scale=-2:720,crop=256:720,split=5,hstack=5 -r 30 -preset veryfast"
    five = made("five.mp4", walk, side_by_side)
    yield "4 s of five people, 720p", [*analyze, five], 3
    yield "the same, --every-frame", [*analyze, "--every-frame", five], 3
    yield (
        "the same, --render and --keypoints",
        [*analyze, five, "--render", folder / "r.mp4", "--keypoints", folder / "k"],
        3,
    )
    # In each five minutes, people come and go for one.
    quiet = "-t 300 -vf trim=end=60,scale=1280:720,fps=15,tpad=stop_mode=clone:stop=-1 -g 30 -bf 0 -preset ultrafast"
    part = made("part.mp4", DATA / "clips" / "misc-people-come-and-go.mp4", quiet)
    yield (
        "an hour of 720p, with people for 12 minutes",
        [*analyze, made("hour.mp4", part, "-c copy", "-stream_loop 11")],
        1,
    )
    yield "assess tug, 20 s", [AFOOT, "assess", "tug", DATA / "walk-tests" / "tug-1.mp4"], 3
    yield "assess gait, 1080p at 60 frames a second", [AFOOT, "assess", "gait", walk], 3
    yield "one RealSense frame", [*analyze, DATA / "realsense" / "d435-one-frame.bag"], 3
    for count in (10_000, 100_000):
        (frames := folder / str(count)).mkdir()
        for number, path in zip(range(count), cycle(sorted((DATA / "openpose" / "v1.2-body25-marching").iterdir()))):
            shutil.copyfile(path, frames / f"{number:012}_keypoints.json")
        yield f"{count:,} OpenPose files", [*analyze, frames], 1


if __name__ == "__main__":
    main()
