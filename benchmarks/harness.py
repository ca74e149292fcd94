"""Runs Afoot and its peer as whole processes, and measures them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("AFOOT_DATA", ROOT.parent / "shared" / "data"))
AFOOT = str(Path(sys.executable).parent / "afoot")
PEER_ENVIRONMENT = ROOT / ".tools" / "mediapipe"


@dataclass(frozen=True)
class Run:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str


def peer() -> list[str]:
    """The command that runs MediaPipe, installed first if need be. It needs Python 3.12 or older."""
    python, ready = PEER_ENVIRONMENT / "bin" / "python", PEER_ENVIRONMENT / "ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER_ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "mediapipe==0.10.21"], check=True)
        ready.touch()
    return [str(python), str(Path(__file__).with_name("peer.py"))]


@contextmanager
def stopping() -> Iterator[list[subprocess.Popen[bytes]]]:
    """Whatever is appended is killed after the block."""
    processes: list[subprocess.Popen[bytes]] = []
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def pacing_clip(folder: Path, seconds: float) -> Path:
    """720p of someone who walks to and fro without a pause, so that the motion gate spares nothing."""
    pacing = "trim=1:2.1,split[a][b];[b]reverse[r];[a][r]concat,loop=-1:60,setpts=N/25/TB,scale=1280:720"
    options = f"-vf {pacing} -r 25 -t {seconds} -g 50 -preset veryfast".split()
    source = DATA / "clips" / "le2i-01.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, clip := folder / "pacing.mp4"], check=True)
    return clip


def measure(command: Sequence[str | Path]) -> Run:
    """From start-up to exit, with any children."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start_s = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        wall_s = time.perf_counter() - start_s
        for file in (output, errors):
            file.seek(0)
        if status:
            sys.exit(f"{command[0]} failed:\n{errors.read()}")
        return Run(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss / 1024, output.read())
