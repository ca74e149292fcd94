"""One frame's file: its name, reading it, and writing it."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from afoot_capture.openpose.layouts import with_count
from afoot_proto.observations import MAX_PEOPLE, Person
from afoot_runtime.errors import AfootError

MAX_BYTES, START_BYTES = 1 << 20, 256
MAX_NUMBER = 1e5
KEYS = ("pose_keypoints_2d", "pose_keypoints", "body_parts")  # from version 1.2, in 1.0 and 1.1, and before
OTHER_KEYS = [f"{part}_keypoints_{d}d" for d in (2, 3) for part in ("pose", "face", "hand_left", "hand_right")][1:]
# Version 0.1 keeps faces and hands in files of their own, which this leaves out.
NAME = re.compile(r"(?!\.)(?P<video>.*?)(?<!\d)(?P<frame>\d{1,15})(?P<mark>_keypoints|_pose)?\.json", re.IGNORECASE)


def is_frame_file(path: Path) -> bool:
    """Other programs also leave numbered JSON files beside pictures, so a name alone does not always tell."""
    if not (name := NAME.fullmatch(path.name)):
        return False
    try:
        return bool(name["mark"]) or b'"people"' in _start(path, START_BYTES).replace(b"\0", b"")
    except AfootError:
        return False


def read_people(path: Path) -> list[np.ndarray]:
    """Joints x 3 for each, as the file has them."""
    if len(content := _start(path, MAX_BYTES + 1)) > MAX_BYTES:
        raise AfootError(f"{path}: longer than {MAX_BYTES} bytes")
    try:
        people = json.loads(content)["people"]
        lists = [np.array(next(person[key] for key in KEYS if key in person), float).ravel() for person in people]
    except json.JSONDecodeError:
        raise AfootError(f"{path}: half-written, or not JSON") from None
    except (ValueError, TypeError, KeyError, IndexError, StopIteration, RecursionError, OverflowError):
        raise AfootError(f"{path}: not as OpenPose writes it: JSON with 'people', each with '{KEYS[0]}'") from None
    if len(lists) > MAX_PEOPLE:
        raise AfootError(f"{path}: more than {MAX_PEOPLE} people")
    return [_joints(numbers, path) for numbers in lists if numbers.size]


def file_name(video: str, frame: int) -> str:
    return f"{video}_{frame:012}_keypoints.json"


def file_text(people: Iterable[Person]) -> str:
    """As version 1.3 with `--model_pose COCO` writes it."""
    listed = [
        {"person_id": [person.person], KEYS[0]: [n if c else 0 for x, y, c in person.keypoints for n in (x, y, c)]}
        | {key: [] for key in OTHER_KEYS}
        for person in people
        if person.seen
    ]
    return json.dumps({"version": 1.3, "people": listed}, separators=(",", ":"))


def _start(path: Path, limit: int) -> bytes:
    try:
        if not path.is_file():  # a pipe would never answer
            raise AfootError(f"{path}: not a file")
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise AfootError(f"{path}: {error.strerror}") from None


def _joints(numbers: np.ndarray, path: Path) -> np.ndarray:
    if numbers.size % 3 or not with_count(numbers.size // 3):
        count = f"{numbers.size} numbers" if numbers.size % 3 else f"{numbers.size // 3} joints"
        raise AfootError(f"{path}: a person has {count}, not the 18, 25 or 15 joints of COCO, BODY_25 or MPI")
    joints = numbers.reshape(-1, 3)
    joints[np.isnan(joints).any(1) | ~joints[:, :2].any(1)] = 0
    if np.abs(joints).max() >= MAX_NUMBER:
        raise AfootError(f"{path}: a person's numbers are out of range")
    joints[:, 2] = joints[:, 2].clip(0, 1)
    return joints
