"""Up, on the floor, or on furniture: the numbers that the floor model sees, and the model."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from afoot_pose.body import Body
from afoot_pose.descent import Descent
from afoot_pose.posture import ON_FEET, POSTURES
from afoot_pose.room import Room
from afoot_pose.stance import Stance, Yardstick
from afoot_proto import boxes
from afoot_proto.observations import CLEAR, Furniture, Person, Posture, Region, Skeletons
from afoot_runtime.classifier import Classifier

UP, FLOOR_SITTING, FLOOR_LYING, FURNITURE_LYING = range(4)  # floor sitting includes crawling
LEVELS = ("up", "floor_sitting", "floor_lying", "furniture_lying")
SHAPE, STORY, POSE, PLACE = 15, 17, 39, 15
FEATURES = SHAPE + STORY + POSE + PLACE
STRIDE = 0.07  # standing heights
SHIPPED = Path(__file__).parent / "trained" / "floor.onnx"


class FloorModel:
    def __init__(self, path: Path | None = None) -> None:
        self._classify = Classifier(path or SHIPPED, FEATURES, len(LEVELS))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """The probability of each of `LEVELS`."""
        return self._classify(features[None])[0]


class Gauge:
    """Measures one person against their own last seconds. Lengths are in standing heights, and left equals right."""

    def __init__(self) -> None:
        self.yardstick, self.descent = Yardstick(), Descent()
        self._footstep = (math.inf, math.inf)
        self.height, self.is_tall = 1.0, False
        self.trunk = (0.0, 0.0)

    def measure(
        self, scene: Skeletons, person: Person, body: Body | None, posture: Posture, up: bool, room: Room
    ) -> np.ndarray | None:
        """`up` is what was believed until this frame. None if nothing of the person is in view."""
        region = person.region or (_outline(person) if body else None)
        if not region:
            return None
        old = self.yardstick.stance
        risen = old and posture in ON_FEET and person.clarity > 1.15 * CLEAR and region.box[1] < old.head_y
        if body and (up or risen):
            self.yardstick.offer(scene.t_s, person, body, posture)
        stance = self.yardstick.stance
        self._learn(scene, person, room)
        usual_height = room.height_at(region.box[3] / scene.height) * scene.height
        camera_height, sure = room.camera_height()
        own_height = max(body.height if body else 0, 0.9 * boxes.longest_side(region.box), 1)
        height = self.height = stance.height if stance else usual_height or own_height
        self.trunk = region.centre
        if body and body.known[2]:
            (x1, y1), (x2, y2) = body.levels[1:3]
            self.trunk = (x1 + x2 + region.centre[0]) / 3, (y1 + y2 + region.centre[1]) / 3
        self.is_tall = stance is not None and region.box[1] < stance.head_y + 0.05 * height
        self.descent.see(scene.t_s, region.box, region.centre[1], height, self.is_tall)
        numbers = [
            *_shape(region, height, scene),
            *(_story(region, stance, self.descent.speed, scene) if stance else [0] * (STORY - 2)),
            sure,
            sure * (camera_height - 1.3),
            *([person.clarity, *_pose(body, posture, region, stance, height)] if body else [0] * POSE),
            *_place(region, self.trunk, stance, height, scene),
        ]
        return np.array(numbers, np.float32).clip(-3, 3)

    def _learn(self, scene: Skeletons, person: Person, room: Room) -> None:
        """Only feet that are plainly seen, and that have moved, mark the floor."""
        stance = self.yardstick.stance
        if not (stance and stance.t_s == scene.t_s and stance.standing and stance.feet_seen):
            return
        feet, whole = (stance.x, stance.feet_y), person.box[1] > 0 and person.box[3] < scene.height
        stepped = math.dist(feet, self._footstep) > STRIDE * stance.height
        if whole and stepped and abs(person.box[3] - stance.feet_y) < 0.15 * stance.height:
            self._footstep = feet
            room.tread(stance.x / scene.width, stance.feet_y / scene.height, stance.height / scene.height)


def _outline(person: Person) -> Region:
    """In place of the pixels, for a source that has only skeletons."""
    points = np.array([joint[:2] for joint in person.keypoints if joint[2] > 0])
    margin = 0.05 * boxes.longest_side(box := boxes.around(points)) + 1
    (x, y), (wide, tall) = points.mean(0).tolist(), (points.std(0) * 0.85 + margin / 2).tolist()
    correlation = float(((points - (x, y)).prod(1)).mean() * 0.72 / wide / tall)
    return Region(
        boxes.grown(box, margin), (x, y), 0.5 * boxes.area(boxes.grown(box, margin)), (wide, tall, correlation)
    )


def _shape(region: Region, height: float, scene: Skeletons) -> list[float]:
    left, top, right, bottom = region.box
    wide, tall, correlation = region.spread
    wide, tall, edge = max(wide, 0.1), max(tall, 0.1), 0.015 * scene.height
    return [
        (right - left) / height,
        (bottom - top) / height,
        4 * wide / height,
        4 * tall / height,
        math.log(wide / tall),
        abs(correlation),
        2 * math.sqrt(region.area_px) / height,
        region.area_px / max(boxes.area(region.box), 1),
        (region.centre[1] - top) / max(bottom - top, 1),
        top <= edge,
        bottom >= scene.height - edge,
        left <= edge or right >= scene.width - edge,
        top / scene.height,
        bottom / scene.height,
        height / scene.height,
    ]


def _story(region: Region, stance: Stance, speed: float, scene: Skeletons) -> list[float]:
    left, top, right, bottom = region.box
    height = stance.height
    return [
        1,
        stance.standing,
        stance.feet_seen,
        scene.t_s - stance.t_s < 0.5,
        (stance.feet_y - top) / height,
        (stance.feet_y - region.centre[1]) / height,
        2 * (stance.feet_y - bottom) / height,
        (top - stance.head_y) / height,
        abs(region.centre[0] - stance.x) / height,
        max(left - stance.x, stance.x - right) / height,
        max(stance.x - left, right - stance.x) / height,
        math.log(region.area_px / stance.area_px) if stance.area_px and region.area_px else 0,
        stance.feet_y / scene.height,
        stance.head_y / scene.height,
        min(speed, 1.2),
    ]


def _pose(body: Body, posture: Posture, region: Region, stance: Stance | None, height: float) -> list[float]:
    numbers: list[float] = [1, body.height / height, body.lean_deg / 90, *(posture == name for name in POSTURES)]
    for known, (_, y) in zip(body.known, body.levels, strict=True):
        above_feet = (stance.feet_y - y) / height if stance else 0
        numbers += [1, above_feet, (region.box[3] - y) / height] if known else [0, 0, 0]
    side = 1 if body.levels[1][0] >= (body.levels[2] if body.known[2] else region.centre)[0] else -1
    for upper in range(4):
        (x1, y1), (x2, y2), length = body.levels[upper], body.levels[upper + 1], body.length(upper)
        numbers += [side * (x1 - x2) / length, (y2 - y1) / length, 3 * length / height] if length else [0, 0, 0]
    (x1, y1), (x2, y2) = body.pairs[1].tolist()
    return [*numbers, 4 * abs(x1 - x2) / height, 4 * abs(y1 - y2) / height]


def _place(
    region: Region, trunk: tuple[float, float], stance: Stance | None, height: float, scene: Skeletons
) -> list[float]:
    piece = beneath(region, [piece for piece in scene.furniture if piece.kind != "chair"], height)
    if not piece:
        return [0] * PLACE
    left, top, right, bottom = piece.box
    return [
        1,
        piece.score,
        boxes.share_inside(region.box, piece.box),
        boxes.share_inside(piece.box, region.box),
        boxes.holds(boxes.grown(piece.box, 0.03 * height), *trunk),
        2 * (bottom - trunk[1]) / height,
        2 * (bottom - region.box[3]) / height,
        2 * (trunk[1] - top) / height,
        (trunk[1] - top) / max(bottom - top, 1),
        2 * min(trunk[0] - left, right - trunk[0]) / height,
        2 * min(region.box[0] - left, right - region.box[2]) / height,
        (bottom - stance.feet_y) / height if stance else 0,
        (right - left) / height,
        (bottom - top) / height,
        bottom >= 0.97 * scene.height,
    ]


def beneath(region: Region, furniture: Sequence[Furniture], height: float) -> Furniture | None:
    """The piece that the person most likely lies on or against."""

    def fit(piece: Furniture) -> float:
        return piece.score * boxes.share_inside(region.box, boxes.grown(piece.box, 0.08 * height))

    best = max(furniture, key=fit, default=None)
    return best if best and fit(best) > 0.1 * best.score else None
