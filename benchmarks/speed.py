"""CPU time, wall time and peak memory beside MediaPipe: a whole process for each clip, then one for all."""

import subprocess
import tempfile
from pathlib import Path

from harness import AFOOT, DATA, Run, measure, peer

REPEATS = 3
# A clip, where to start, seconds, and the size to encode it at.
CLIPS = (
    ("clips/urfd-fall-05.mp4", 1, 1, "320x240"),
    ("clips/urfd-adl-04.mp4", 0, 5, "320x240"),
    ("clips/le2i-43.mp4", 8, 20, "320x240"),
    ("clips/upfall-a02-t1-c1.mp4", 0, 10, "640x480"),
    ("clips/mpfdd-f0-adl-1.mp4", 0, 10, "1060x516"),
    ("clips/misc-people-come-and-go.mp4", 5, 20, "1280x720"),
    ("walk-tests/walk-1080p.mp4", 0, 4, "1920x1080"),
)


def main() -> None:
    print(f"{'clip':36}{'CPU s':>15}{'ratio':>7}{'gated':>7}{'wall s':>15}{'peak MB':>12}   (Afoot / MediaPipe)")
    with tempfile.TemporaryDirectory() as folder:
        clips = {f"{Path(c[0]).stem[:20]} {c[2]} s {c[3]}": _cut(*c, Path(folder)) for c in CLIPS}
        for name, files in [*((name, [file]) for name, file in clips.items()), ("all", list(clips.values()))]:
            commands: list[list[str]] = [
                [AFOOT, "analyze", "--json", "--every-frame", *files],
                [*peer(), "videos", *files],
                [AFOOT, "analyze", "--json", *files],
            ]
            turns = [[measure(command) for command in commands] for _ in range(REPEATS)]
            ours, theirs, gated = (_median(list(runs)) for runs in zip(*turns, strict=True))
            print(
                f"{name:36}{ours.cpu_s:7.2f} /{theirs.cpu_s:6.2f}{ours.cpu_s / theirs.cpu_s:7.2f}"
                f"{gated.cpu_s / theirs.cpu_s:7.2f}{ours.wall_s:7.2f} /{theirs.wall_s:6.2f}"
                f"{ours.peak_mb:6.0f} /{theirs.peak_mb:4.0f}",
                flush=True,
            )


def _cut(clip: str, start_s: float, seconds: float, size: str, folder: Path) -> str:
    path = str(folder / Path(clip).name)
    options = f"-ss {start_s} -t {seconds} -s {size} -an -preset veryfast".split()
    subprocess.run(["ffmpeg", "-v", "error", "-i", DATA / clip, *options, path], check=True)
    return path


def _median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.cpu_s)[len(runs) // 2]


if __name__ == "__main__":
    main()
