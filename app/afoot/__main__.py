"""The `afoot` command."""

import ctypes
import gc
import io
import logging
import os
import sys

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8


def main() -> None:
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")  # the arrays are small, and idle threads spin
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    _keep_freed_memory()
    gc.set_threshold(20_000)  # importing makes many objects and no rubbish
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that the terminal cannot show
    logging.basicConfig(format="%(message)s", level=logging.INFO)

    from afoot.cli import run

    status = run()
    gc.freeze()  # spares the interpreter a last search of all those objects
    sys.exit(status)


def _keep_freed_memory() -> None:
    """glibc hands each freed picture back to the system, and mapping the next one costs more than decoding it."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, 16 << 20)
        mallopt(M_TRIM_THRESHOLD, 16 << 20)
        mallopt(M_ARENA_MAX, 1)  # or each thread would keep that much


if __name__ == "__main__":
    main()
