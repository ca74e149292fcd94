"""The `afoot` command."""

import gc
import logging
import os
import sys


def main() -> None:
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")  # the arrays are small, and idle threads spin
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    gc.set_threshold(20_000)  # importing makes many objects and no rubbish
    logging.basicConfig(format="%(message)s", level=logging.INFO)

    from afoot.cli import run

    status = run()
    gc.freeze()  # spares the interpreter a last search of all those objects
    sys.exit(status)


if __name__ == "__main__":
    main()
