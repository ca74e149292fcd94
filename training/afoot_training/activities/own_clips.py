"""A user's folder of clips: FOLDER/ACTIVITY/CLIP, or FOLDER/ACTIVITY/PERSON/CLIP."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from afoot_activity.features import SHOULDERS
from afoot_capture.hints import Hints
from afoot_capture.inputs import files_in, open_input
from afoot_keypoints.backend import Backend
from afoot_runtime.errors import AfootError
from afoot_training.activities.tracks import skeletons_in, tracks

log = logging.getLogger(__name__)

OTHER = "other"
MAX_ACTIVITIES = 100
MIN_SEEN_S = 0.5


@dataclass(frozen=True, eq=False)
class OwnClip:
    name: str
    label: str
    person: str  # empty if no folder names one
    times_s: np.ndarray
    rows: np.ndarray  # of whoever is seen the most


def read_clips(folder: Path, hints: Hints, networks: Callable[[], Backend]) -> list[OwnClip]:
    networks, clips = cache(networks), []
    for label, (own, paths) in _listed(folder).items():
        log.info("Finding the skeletons in '%s'", label)
        for path in paths:
            between = path.relative_to(own).parts[:-1]
            for recording in open_input(path, hints):
                times_s, rows = _main_track(path, tracks(skeletons_in(recording, networks)))
                clips.append(OwnClip(str(path), label, between[0].casefold() if between else "", times_s, rows))
        if sum(clip.label == label for clip in clips) < 2:
            raise AfootError(f"{own}: '{label}' has one clip; it needs two or more, so that one can be left out")
    return clips


def _listed(folder: Path) -> dict[str, tuple[Path, list[Path]]]:
    """Each label's folder and inputs. An empty one is found here, before the slow work."""
    try:
        folders = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith((".", "__")))
    except OSError as error:
        raise AfootError(f"{folder}: {error.strerror}") from None
    listed: dict[str, tuple[Path, list[Path]]] = {}
    for own in folders:
        if (label := "_".join(own.name.lower().split())) in listed or not label:
            raise AfootError(f"{own}: another folder has the same name but for case or spaces, or the name is blank")
        listed[label] = own, [Path(name) for name in files_in(str(own))]
    if not 2 <= len(listed) <= MAX_ACTIVITIES:
        raise AfootError(
            f"{folder}: it needs from 2 to {MAX_ACTIVITIES} folders, one for each activity or '{OTHER}', "
            f"and has {len(listed)}"
        )
    return listed


def _main_track(path: Path, found: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    for times_s, rows in found:
        usable = np.isfinite(rows[:, SHOULDERS, 0]).any(1)
        if usable.any() and np.ptp(times_s[usable]) >= MIN_SEEN_S:
            return times_s[usable], rows[usable]
    raise AfootError(f"{path}: nobody is seen in it for {MIN_SEEN_S} s or more")
