"""Runs a survey in a process of its own, so that watching never waits for it and its memory is given back."""

import io
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from afoot_keypoints.furniture.survey import Survey, survey
from afoot_keypoints.models.catalogue import FURNITURE
from afoot_runtime.errors import AfootError
from afoot_runtime.inference import load_network

TIME_OUT_S = 120
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "survey")


def survey_apart(images: Sequence[np.ndarray]) -> Future[list[Survey]]:
    return _ONE_AT_A_TIME.submit(_run, np.stack(images))


def _run(images: np.ndarray) -> list[Survey]:
    np.save(pipe := io.BytesIO(), images)
    command = [sys.executable, "-P", "-m", __name__]
    child = subprocess.run(command, input=pipe.getvalue(), capture_output=True, timeout=TIME_OUT_S, check=False)
    if child.returncode:
        raise AfootError((child.stderr.decode(errors="replace").splitlines() or ["it was killed"])[-1])
    return pickle.loads(child.stdout)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)
    images = list(np.load(io.BytesIO(sys.stdin.buffer.read())))
    pickle.dump(survey(images, load_network(FURNITURE.path)), sys.stdout.buffer)
