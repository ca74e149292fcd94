"""Trains the shipped models, from the data folder to ONNX files."""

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
from afoot_training.labels import Clip, read_labels
from afoot_training.recorded_bodies import Bodies, read_bodies
from afoot_training.skeleton_sets import read_set

log = logging.getLogger(__name__)

BATCHES = 8
REAL_REPEATS = 3  # real frames are few, and count this many times


def train_all(
    data: Path, out: Path, without: Sequence[str], scenes: int, cache: Path | None, activity: bool
) -> dict[str, Any]:
    """The pose service's models, or else the activity model."""
    clips = read_labels(data / "clips")
    if unknown := [name for name in without if not any(clip.room.startswith(name) for clip in clips)]:
        raise AfootError(f"--without: no room's name starts with '{unknown[0]}'")
    clips = [c for c in clips if c.room.startswith(footage.ROOMS) and not c.room.startswith(tuple(without))]
    for folder in filter(None, (out, cache)):
        make_folder(folder)
    figures: dict[str, Any] = {"rooms": sorted({clip.room for clip in clips})}
    with tempfile.TemporaryDirectory() as scratch:
        if activity:
            figures |= _train_activity(data / "skeletons", clips, out, cache or Path(scratch))
        else:
            figures |= _train_pose(read_bodies(data / "skeletons"), clips, out, scenes, cache or Path(scratch))
    (out / "figures.json").write_text(json.dumps(figures) + "\n")
    return figures


def train_movement(skeletons: Path, out: Path) -> dict[str, Any]:
    from afoot_training.mobility import network, scenes

    make_folder(out)
    trials, others = scenes.trials(skeletons), scenes.other_scenes(skeletons)
    log.info("Training the movement model")
    (out / "movement.onnx").write_bytes(network.train(trials, others, 0))
    return {"movement": {"trials": len(trials), "other_clips": len(others)}}


def train_light(clips: Path, out: Path) -> dict[str, Any]:
    from afoot_training import light_landmarks

    make_folder(out)
    used = [clip for clip in read_labels(clips) if light_landmarks.may_learn_from(clip)]
    (out / "light.onnx").write_bytes(light_landmarks.train(used))
    return {"light": {"clips": len(used)}}


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AfootError(f"{error.filename}: {error.strerror}") from None


def _train_activity(skeletons: Path, clips: Sequence[Clip], out: Path, cache: Path) -> dict[str, Any]:
    from afoot_training.activities import shipped  # torch is slow to import, and the pool's workers import this file

    log.info("Training the activity model")
    sources = shipped.all_sources(lambda name: read_set(skeletons, name), clips, cache)
    (out / "activity.onnx").write_bytes(shipped.train(sources, 0))
    return {"activity": {"people_trained_on": len({source.person for source in sources if source.person})}}


def _train_pose(bodies: Bodies, clips: Sequence[Clip], out: Path, scenes: int, cache: Path) -> dict[str, Any]:
    jobs = [(clip, variant) for clip in clips if clip.ends != "unclear" for variant in footage.VARIANTS]
    posture_file = out / "posture.onnx"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        log.info("Finding the skeletons in %d versions of %d clips", len(jobs), len(clips))
        tracking = [pool.submit(footage.track, clip, variant, cache) for clip, variant in jobs]
        tracked = [(clip, result.result()) for (clip, _), result in zip(jobs, tracking, strict=True)]

        log.info("Training the posture models")
        seen = [example for clip, found in tracked for example in footage.final_skeletons(clip, found)]
        figures = posture_model.train(bodies, seen, np.random.default_rng(0), out)

        log.info("Simulating %d scenes", scenes)
        parts = list(pool.map(floor_model.simulated, repeat(scenes // BATCHES), repeat(posture_file), range(BATCHES)))
        log.info("Training the floor model")
        real = floor_model.measured(
            (s for clip, found in tracked for s in footage.stories(clip, found)), posture_file, 0
        )
        (out / "floor.onnx").write_bytes(floor_model.train(parts + [real] * REAL_REPEATS))

    floor = {"simulated_frames": sum(len(levels) for _, levels in parts), "real_frames": len(real[1])}
    return {"posture": figures, "floor": floor}
