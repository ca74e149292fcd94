"""Real clips, as they are and spoiled, through the real keypoints service, with a label for each person.

The labels come from each clip's row in labels.csv, and from which person moves the most.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from pydantic import TypeAdapter

from afoot_capture.inputs import open_input, worth_analysing
from afoot_keypoints.blazepose.networks import BlazePose
from afoot_keypoints.core import KeypointsCore
from afoot_keypoints.furniture.survey import WaitingSurveyor
from afoot_pose.level import FLOOR_LYING, FLOOR_SITTING, UP
from afoot_proto import boxes
from afoot_proto.observations import CLEAR, Frame, Skeletons
from afoot_runtime.files import replacing
from afoot_training.filming import Example
from afoot_training.labels import Clip
from afoot_training.lengthening import Lengthened
from afoot_training.scripts import UNLABELLED

ROOMS = ("le2i", "upfall")  # the other sets may be evaluated only, or do not say who falls
VARIANTS = ("plain", "spoiled", "reversed")
HOLD_S = 4.0
LEAD_S = 5.0  # of a long clip, how much before the fall is used
SCENES = TypeAdapter(list[Skeletons])


def track(clip: Clip, variant: str, folder: Path) -> list[Skeletons]:
    """A reversed clip has the times of the original, so they fall."""
    if (path := folder / f"{clip.path.stem}-{variant}.json").exists():
        return SCENES.validate_json(path.read_bytes())
    recording = Lengthened(open_input(clip.path)[0], 0 if variant == "reversed" else HOLD_S, clip.fall_end_s)
    start_s = (clip.fall_start_s or 0) - (LEAD_S if variant == "plain" else LEAD_S / 2)
    frames = [item for item in worth_analysing(recording, "") if isinstance(item, Frame) and item.t_s >= start_s]
    frames = frames if variant == "plain" else _spoiled(frames, np.random.default_rng(list(path.name.encode())))
    frames = frames[::-1] if variant == "reversed" else frames
    core = KeypointsCore(networks(), None if variant == "reversed" else WaitingSurveyor(), first_survey_s=math.inf)
    scenes = [replace(core(replace(f, t_s=abs(f.t_s - frames[0].t_s))), t_s=f.t_s) for f in frames]
    with replacing(path) as partial:
        partial.write_bytes(SCENES.dump_json(scenes))
    return scenes


def stories(clip: Clip, scenes: list[Skeletons]) -> Iterator[list[Example]]:
    """One for each person. Anyone apart from the one who falls is up."""
    up_until_s, down_from_s = _fall_times(clip, scenes)
    down = FLOOR_LYING if clip.posture == "lying" else FLOOR_SITTING
    faller = _most_moving(scenes)
    for number in sorted({person.person for scene in scenes for person in scene.people}):
        story = []
        for scene in scenes:
            people = {person.person: person for person in scene.people}
            if not (person := people.get(number)):
                continue
            if number == faller or clip.ends != "floor":
                level = UP if scene.t_s <= up_until_s else down if scene.t_s >= down_from_s else UNLABELLED
                up = scene.t_s <= min(up_until_s + 0.8, (up_until_s + down_from_s) / 2)
            else:
                up = faller in people and not boxes.overlap(person.box, people[faller].box)
                level = UP if up else UNLABELLED
            story.append(Example(replace(scene, t_s=abs(scene.t_s - scenes[0].t_s)), person, level, up))
        yield story


def final_skeletons(clip: Clip, scenes: list[Skeletons]) -> list[tuple[np.ndarray, str]]:
    """A few clear skeletons of the main person, in the posture that the clip ends in."""
    main, end_s = _most_moving(scenes), max(scene.t_s for scene in scenes)
    last = [person for scene in scenes if scene.t_s > end_s - 1 for person in scene.people if person.person == main]
    skeletons = {person.keypoints for person in last if person.seen and person.clarity >= CLEAR and clip.posture}
    alone = clip.ends == "floor" or all(len(scene.people) <= 1 for scene in scenes)
    return [(np.array(keypoints), clip.posture) for keypoints in sorted(skeletons)[:4]] * alone


@cache
def networks() -> BlazePose:
    return BlazePose()


def _fall_times(clip: Clip, scenes: list[Skeletons]) -> tuple[float, float]:
    if clip.ends != "floor":
        return math.inf, math.inf
    if clip.fall_start_s is not None and clip.fall_end_s is not None:
        return clip.fall_start_s - 0.1, clip.fall_end_s + 0.1
    return 0.4, min(4.5, max(scene.t_s for scene in scenes) - 1)  # untimed falls are all over by then


def _most_moving(scenes: list[Skeletons]) -> int | None:
    tops: dict[int, list[float]] = {}
    for person in (person for scene in scenes for person in scene.people):
        tops.setdefault(person.person, []).append(person.box[1])
    return max(tops, key=lambda n: np.ptp(tops[n]) + sum(abs(a - b) for a, b in pairwise(tops[n])) / 9, default=None)


def _spoiled(frames: list[Frame], rng: np.random.Generator) -> list[Frame]:
    """Tilted and cut, and perhaps mirrored, grey, dark, noisy and slow."""
    rows, columns = frames[0].image.shape[:2]
    warp = cv2.getRotationMatrix2D(
        (columns / 2, rows * rng.uniform(0.2, 0.7)), rng.uniform(-15, 15), rng.uniform(1, 1.2)
    )
    mirror, grey, slow = rng.random(3) < 0.5
    gain, noise = rng.choice([1, 1, 0.6, 0.35]), rng.uniform(0, 6)
    grain = rng.normal(0, noise * gain**0.5, (5, rows, columns, 1)).astype(np.float32)

    def spoil(image: np.ndarray, index: int) -> np.ndarray:
        image = cv2.warpAffine(image[:, ::-1] if mirror else image, warp, (columns, rows))
        image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB) if grey else image
        return (image * np.float32(gain) + grain[index % 5]).clip(0, 255).astype(np.uint8)

    return [replace(frame, image=spoil(frame.image, n)) for n, frame in enumerate(frames[:: 2 if slow else 1])]
