"""Trains both models, from the data folder to two ONNX files."""

import json
import logging
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from afoot_runtime.errors import AfootError
from afoot_training import floor_model, footage, posture_model
from afoot_training.labels import read_labels
from afoot_training.recorded_bodies import read_bodies

log = logging.getLogger(__name__)

BATCHES = 8
REAL_REPEATS = 3  # real frames are few, and count this many times


def train_all(data: Path, out: Path, without: Sequence[str], scenes: int, cache: Path | None) -> dict[str, Any]:
    clips = read_labels(data / "clips")
    if unknown := [name for name in without if not any(clip.room.startswith(name) for clip in clips)]:
        raise AfootError(f"--without: no room's name starts with '{unknown[0]}'")
    clips = [c for c in clips if c.room.startswith(footage.ROOMS) and not c.room.startswith(tuple(without))]
    jobs = [(clip, variant) for clip in clips if clip.ends != "unclear" for variant in footage.VARIANTS]
    bodies, posture_file = read_bodies(data / "skeletons"), out / "posture.onnx"
    try:
        for folder in filter(None, (out, cache)):
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AfootError(f"{error.filename}: {error.strerror}") from None

    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool, tempfile.TemporaryDirectory() as scratch:
        log.info("Finding the skeletons in %d versions of %d clips", len(jobs), len(clips))
        tracking = [pool.submit(footage.track, clip, variant, cache or Path(scratch)) for clip, variant in jobs]
        tracked = [(clip, result.result()) for (clip, _), result in zip(jobs, tracking, strict=True)]

        log.info("Training the posture model")
        seen = [example for clip, found in tracked for example in footage.final_skeletons(clip, found)]
        onnx, figures = posture_model.train(bodies, seen, np.random.default_rng(0))
        posture_file.write_bytes(onnx)

        log.info("Simulating %d scenes", scenes)
        parts = list(pool.map(floor_model.simulated, repeat(scenes // BATCHES), repeat(posture_file), range(BATCHES)))
        log.info("Training the floor model")
        real = floor_model.measured(
            (s for clip, found in tracked for s in footage.stories(clip, found)), posture_file, 0
        )
        (out / "floor.onnx").write_bytes(floor_model.train(parts + [real] * REAL_REPEATS))

    floor = {"simulated_frames": sum(len(levels) for _, levels in parts), "real_frames": len(real[1])}
    figures = {"rooms": sorted({clip.room for clip in clips}), "posture": figures, "floor": floor}
    (out / "figures.json").write_text(json.dumps(figures) + "\n")
    return figures
