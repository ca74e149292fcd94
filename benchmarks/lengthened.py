"""Default settings on lengthened clips, beside MediaPipe at ten frames a second."""

import subprocess
import tempfile
from pathlib import Path

from harness import AFOOT, DATA, measure, peer

CLIPS = ("urfd-fall-05", "urfd-fall-12", "urfd-adl-04", "urfd-adl-11", "le2i-43", "upfall-a02-t1-c1", "mpfdd-f0-adl-1")
# The last 0.4 s play back and forth for 40 s, as if the person stayed as they are.
LENGTHEN = (
    "fps=25,format=yuv420p,split[all][end];[end]reverse,trim=end_frame=10,setpts=N/25/TB,split[back][copy];"
    "[copy]reverse[forth];[back][forth]concat,loop=49:20[stay];[all][stay]concat,setpts=N/25/TB,fps=25"
)


def main() -> None:
    print(f"{'clip':24}{'CPU s':>15}{'ratio':>7}   (Afoot / MediaPipe)")
    with tempfile.TemporaryDirectory() as folder:
        files = {name: f"{folder}/{name}.mp4" for name in CLIPS}
        for name, file in files.items():
            options = "-filter_complex", LENGTHEN, "-an", "-preset", "superfast", "-crf", "21"
            subprocess.run(["ffmpeg", "-v", "error", "-i", DATA / "clips" / f"{name}.mp4", *options, file], check=True)
        for paths in [*([file] for file in files.values()), list(files.values())]:
            ours, theirs = measure([AFOOT, "analyze", "--json", *paths]), measure([*peer(), "ten-a-second", *paths])
            name = Path(paths[0]).stem if len(paths) == 1 else "all in one process"
            print(f"{name:24}{ours.cpu_s:7.2f} /{theirs.cpu_s:6.2f}{ours.cpu_s / theirs.cpu_s:7.2f}", flush=True)


if __name__ == "__main__":
    main()
