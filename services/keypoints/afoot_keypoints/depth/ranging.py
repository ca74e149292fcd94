"""Adds what depth says to one camera's people."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from afoot_keypoints.depth.cloud import sampled
from afoot_keypoints.depth.floor import Floor, find_floor
from afoot_keypoints.depth.lifting import lift
from afoot_proto.observations import CLEAR, Depth, Frame, Furniture, Heights, Person
from afoot_proto.skeleton import HIPS, KNEES, SHOULDERS

LOOK_EVERY_S = 5.0
SAME_FLOOR_M = 0.08
MIN_PIXELS = 30
UNDER_FLOOR_M = -0.15  # nobody is, so such a reading is wrong


class Ranger:
    def __init__(self) -> None:
        self._floor: Floor | None = None
        self._looked_s, self._seen = -math.inf, ("", tuple[Furniture, ...]())

    def look(self, depth: Depth, t_s: float, view: str, furniture: tuple[Furniture, ...]) -> None:
        """Find the floor, now and then. `furniture` is in picture fractions."""
        if (view, furniture) == self._seen and t_s - self._looked_s < LOOK_EVERY_S:
            return
        before = self._floor if (view, furniture) == self._seen else None
        found = find_floor(depth, [piece.box for piece in furniture if piece.kind in ("bed", "sofa")])
        # Someone may hide the floor for a while, and leave a bed as the lowest plane.
        hidden = before and (
            not found or (found.camera_m < before.camera_m - SAME_FLOOR_M and found.up @ before.up > 0.99)
        )
        self._floor, self._looked_s, self._seen = before if hidden else found, t_s, (view, furniture)

    def measured(self, person: Person, pixels: np.ndarray, frame: Frame) -> Person:
        """`pixels` is a mask of what has changed in the picture because of them, so nothing hides those."""
        assert frame.depth
        depth, floor, heights = frame.depth, self._floor, None
        if floor and person.region:
            rows, columns = np.nonzero(pixels)
            heights = _of_pixels(floor.heights(sampled(depth, (np.c_[columns, rows] + 0.5) / pixels.shape[::-1])))
        if not person.seen:
            return replace(person, heights=heights)
        rows_px, columns_px = depth.mm.shape
        points = lift(depth, np.array(person.keypoints) * (columns_px / frame.width, rows_px / frame.height, 1))
        if floor:
            points = floor.levelled(points)
            points[points[:, 1] < UNDER_FLOOR_M] = np.nan
            heights = (person.clarity >= CLEAR and _of_joints(points[:, 1], heights)) or heights
        joints_m = tuple((x, y, z) if math.isfinite(x) else None for x, y, z in points.round(3).tolist())
        return replace(person, joints_m=joints_m if any(joints_m) else None, heights=heights)


def _of_pixels(heights: np.ndarray) -> Heights | None:
    if len(heights := heights[heights > UNDER_FLOOR_M]) < MIN_PIXELS:
        return None
    return _rounded(np.quantile(heights, (0.2, 0.6, 0.95)))


def _of_joints(heights: np.ndarray, of_pixels: Heights | None) -> Heights | None:
    shoulders, hips, knees = (
        [height for height in heights[pair] if height == height] for pair in (SHOULDERS, HIPS, KNEES)
    )
    if not (shoulders and hips):
        return None
    low_m, high_m = sorted((np.mean(shoulders), np.mean(hips)))
    if of_pixels and low_m > of_pixels.trunk_high_m:  # those joints are on a table that is in the way
        return None
    return _rounded((min(low_m, np.mean(knees or [of_pixels.lowest_m if of_pixels else 0])), low_m, high_m))


def _rounded(heights: Sequence[float] | np.ndarray) -> Heights:
    return Heights(*(round(float(height), 2) for height in heights))
