"""From what a user names to recordings, and from a recording to the messages worth analysing."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from afoot_capture.gate import MotionGate
from afoot_capture.hints import NO_HINTS, Hints
from afoot_capture.openpose.files import is_frame_file
from afoot_capture.openpose.folders import read_folder
from afoot_capture.pictures import Picture
from afoot_capture.realsense import recording as realsense
from afoot_capture.recordings import PICTURE_SUFFIXES, VIDEO_SUFFIXES, Still, Video, check_file
from afoot_capture.skeleton_files import is_skeleton_file, read_skeleton_file
from afoot_proto.observations import Frame, Skeletons
from afoot_runtime import urls
from afoot_runtime.errors import AfootError


class Recording(Protocol):
    frames: int
    duration_s: float
    expected_s: float  # the length that its header states, or 0
    truncated: bool

    def __iter__(self) -> Iterator[Picture | Skeletons]: ...


def files_in(name: str) -> list[str]:
    """The name itself or, for a folder, the recordings in it and below it. OpenPose's files make their folder one."""
    if urls.scheme(name) or urls.REALSENSE.fullmatch(name):
        raise AfootError(f"{urls.redacted(name)}: a camera is not a recording; use 'afoot watch'")
    if urls.looks_like_login(name) and not Path(name).exists():  # and must not be shown
        raise AfootError("a source with a password in it must start with rtsp://, rtsps://, http:// or https://")
    if not name or not Path(name).is_dir():
        return [name]
    files = []
    for folder, _, names in os.walk(name):
        suffixes = VIDEO_SUFFIXES | PICTURE_SUFFIXES | realsense.SUFFIXES | {".jsonl"}
        if any(is_frame_file(Path(folder, each)) for each in names):
            files.append(Path(folder))
            suffixes -= PICTURE_SUFFIXES  # those are the ones that OpenPose drew
        wanted = (each for each in names if each.lower().endswith(tuple(suffixes)) and not each.startswith("."))
        files += [path for each in wanted if (path := Path(folder, each)).is_file()]
    if not files:
        raise AfootError(f"{name}: the folder holds no videos, pictures, keypoints files or OpenPose files")
    return [name if path == Path(name) else str(path) for path in sorted(files)]


def open_input(path: Path, hints: Hints = NO_HINTS) -> Sequence[Recording]:
    """One recording, except for a keypoints file or an OpenPose folder that was written from several."""
    if path.is_dir():
        return read_folder(path, hints)
    check_file(path)
    if is_skeleton_file(path):
        return read_skeleton_file(path)
    if (suffix := path.suffix.lower()) in PICTURE_SUFFIXES:
        return [Still(path, hints.clockwise)]
    return [(realsense.DepthRecording if suffix in realsense.SUFFIXES else Video)(path, hints.clockwise, hints.fps)]


def worth_analysing(
    recording: Recording, camera: str, every_frame: bool = False, min_step_s: float = 0
) -> Iterator[Frame | Skeletons]:
    """What passes the motion gate, and the last frame, at which the clock stops.

    With `every_frame` there is no gate, and only pictures within `min_step_s` of the last are skipped.
    """
    gate, held_back, sent_s = MotionGate(camera), None, -math.inf
    for item in recording:
        if isinstance(item, Skeletons):
            yield item
        elif item.t_s - sent_s >= min_step_s and (frame := item.frame(camera) if every_frame else gate(item)):
            held_back, sent_s = None, item.t_s
            yield frame
        else:
            held_back = item
    if held_back:
        yield held_back.frame(camera)
