"""Finds the floor: the lowest large, level plane."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from afoot_keypoints.depth.cloud import sampled
from afoot_proto.boxes import Box
from afoot_proto.observations import Depth

GRID = (np.mgrid[:64, :48].reshape(2, -1).T + 0.5) / (64, 48)
TRIES, PLANES = 300, 4
NEIGHBOURS = np.array([(0, 0), (0.12, 0), (0.04, 0.1)])  # a try's three points, so that a small floor can hold them all
MIN_UP = 0.42  # of a plane's normal, along the picture's vertical: the camera may look down by 65 degrees
PARALLEL = 0.985  # 10 degrees
MIN_SHARE = 0.025  # of the picture
MIN_BREADTH_M = 0.12  # standard deviation across the plane's narrower side: a slice through the walls has less
MAX_BENEATH = 0.2  # of its own points: mirrors and a glossy floor put a few there
CAMERA_M = 0.15, 4.0
ON_FURNITURE = 0.85


@dataclass(frozen=True, slots=True)
class Floor:
    up: np.ndarray
    camera_m: float

    def heights(self, points: np.ndarray) -> np.ndarray:
        return points @ self.up + self.camera_m

    def levelled(self, points: np.ndarray) -> np.ndarray:
        """With y from the floor, and z along it away from the camera."""
        left = np.cross(self.up, (0, 0, 1))
        left /= np.linalg.norm(left)
        return np.column_stack([points @ left, self.heights(points), points @ np.cross(left, self.up)])


def find_floor(depth: Depth, furniture: Sequence[Box] = ()) -> Floor | None:
    """None where too little of it shows. `furniture` is in picture fractions: a bed may hide all of the floor."""
    random, points = np.random.default_rng(0), sampled(depth, GRID)
    known = np.isfinite(points[:, 2])
    places, points = GRID[known], points[known]
    slack = 0.015 + 0.004 * points[:, 2] ** 2  # stereo noise grows with the square of the distance
    free, planes = np.ones(len(points), bool), list[tuple[Floor, np.ndarray]]()
    while len(planes) < PLANES and free.sum() >= MIN_SHARE * len(GRID):
        spread = random.uniform(0.3, 1.5, (TRIES, 1, 1)) * random.choice((-1, 1), (TRIES, 1, 2))
        corners = random.choice(places[free], TRIES)[:, None] + spread * NEIGHBOURS
        plane = _largest(sampled(depth, corners.reshape(-1, 2)).reshape(-1, 3, 3), points[free], slack[free])
        if not plane or (own := free & (np.abs(plane.heights(points)) < slack)).sum() < MIN_SHARE * len(GRID):
            break
        free &= np.abs(plane.heights(points)) > 2 * slack
        planes.append((plane, own))
    floors = [
        (plane, own)
        for plane, own in planes
        if CAMERA_M[0] < plane.camera_m < CAMERA_M[1]
        and plane.up[1] > MIN_UP
        and (plane.heights(points) < -0.1 - 2 * slack).sum() < MAX_BENEATH * own.sum()
        and np.linalg.eigvalsh(np.cov(points[own].T))[1] > MIN_BREADTH_M**2
    ]
    level = [(plane, own) for plane, own in floors if plane.up @ floors[0][0].up > PARALLEL]
    if not level:
        return None
    plane, own = max(level, key=lambda each: each[0].camera_m)
    covered = [((places[own] >= box[:2]) & (places[own] <= box[2:])).all(1) for box in furniture]
    return None if covered and np.any(covered, 0).mean() > ON_FURNITURE else plane


def _largest(triangles: np.ndarray, points: np.ndarray, slack: np.ndarray) -> Floor | None:
    """RANSAC among the planes that could be level, then least squares."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals *= np.sign(normals[:, 1:2]) / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12)
    if not (level := normals[:, 1] > MIN_UP).any():
        return None
    normals, offsets = normals[level], -(normals * triangles[:, 0]).sum(1)[level]
    best = (np.abs(normals @ points.T + offsets[:, None]) < slack).sum(1).argmax()
    plane = Floor(normals[best], offsets[best])
    for _ in range(3):
        if len(own := points[np.abs(plane.heights(points)) < slack]) < 10:
            return None
        normal = np.linalg.eigh(np.cov(own.T))[1][:, 0]
        normal *= np.sign(normal[1]) or 1
        plane = Floor(normal, float(-normal @ own.mean(0)))
    return plane
