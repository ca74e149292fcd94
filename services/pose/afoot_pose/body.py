"""A skeleton reduced to the five levels that posture rests on."""

import math
from dataclasses import dataclass

import numpy as np

from afoot_proto.skeleton import ANKLES, HEAD, HIPS, KNEES, NOSE, SHOULDERS

MIN_CONFIDENCE = 0.25
PAIRS = np.array([HEAD, SHOULDERS, HIPS, KNEES, ANKLES])
# Shares of the standing height.
TRUNK, THIGH, SHIN, EARS_TO_ANKLES, HIPS_TO_ANKLES = 0.30, 0.23, 0.23, 0.87, 0.46

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Body:
    pairs: np.ndarray  # head, shoulders, hips, knees, ankles x right, left x 2; a missing twin copies the other
    known: tuple[bool, ...]  # for each level
    levels: tuple[Point, ...]  # the middle of each pair
    confidence: tuple[float, ...]

    @classmethod
    def of(cls, joints: np.ndarray) -> "Body | None":
        """From 18 x 3 joints; none without shoulders."""
        pairs = joints[PAIRS]
        if pairs[0, :, 2].max() < MIN_CONFIDENCE:
            pairs[0] = joints[NOSE]
        confidence = pairs[:, :, 2].max(1)
        if confidence[1] < MIN_CONFIDENCE:
            return None
        points = np.where(pairs[:, :, 2:] > 0, pairs[:, :, :2], pairs[:, ::-1, :2])
        levels = tuple(map(tuple, ((points[:, 0] + points[:, 1]) / 2).tolist()))
        return cls(points, tuple((confidence >= MIN_CONFIDENCE).tolist()), levels, tuple(confidence.tolist()))

    def length(self, upper: int) -> float:
        """From one level to the next; 0 if either is missing."""
        return math.dist(*self.levels[upper : upper + 2]) if self.known[upper] and self.known[upper + 1] else 0.0

    @property
    def height(self) -> float:
        """How tall they would stand, from whichever part is the least foreshortened."""
        shoulders = math.dist(*self.pairs[1].tolist())
        return max(self.length(1) / TRUNK, (self.length(2) + self.length(3)) / (THIGH + SHIN), shoulders / 0.24, 1.0)

    @property
    def lean_deg(self) -> float:
        """The trunk's angle from the picture's vertical, or the neck's where the hips are out of view."""
        (x1, y1), (x2, y2) = self.levels[1:3] if self.known[2] else self.levels[:2]
        return abs(math.degrees(math.atan2(x2 - x1, y2 - y1))) if self.known[2] or self.known[0] else 0.0
