"""A pinhole camera, placed the way that people place real ones."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from afoot_training.puppet import turn

NEAREST_M = 0.3


@dataclass(frozen=True)
class VirtualCamera:
    position: np.ndarray
    rotation: np.ndarray  # from the camera's axes to the room's; it looks along its -z
    focal_px: float
    width: int
    height: int

    @classmethod
    def aimed(
        cls,
        target: np.ndarray,
        distance_m: float,
        height_m: float,
        bearing_deg: float,
        pan_deg: float = 0,
        tilt_deg: float = 0,
        roll_deg: float = 0,
        view_deg: float = 70,
        size: tuple[int, int] = (640, 480),
    ) -> "VirtualCamera":
        """At bearing 0 it stands towards +z of the target, and so faces a puppet at rest."""
        position = np.array([target[0], height_m, target[2]]) + distance_m * turn(1, bearing_deg)[:, 2]
        pitch_deg = np.degrees(np.arctan2(target[1] - height_m, distance_m)) + tilt_deg
        rotation = turn(1, bearing_deg + pan_deg) @ turn(0, pitch_deg) @ turn(2, roll_deg)
        return cls(position, rotation, max(size) / 2 / np.tan(np.radians(view_deg / 2)), *size)

    @classmethod
    def somewhere(cls, rng: Generator, target: np.ndarray, bearing_deg: float, close: bool) -> "VirtualCamera":
        """On a table, a shelf or high in a corner; not always straight, and not aimed at the person."""
        size = [(640, 480), (640, 360), (360, 640)][rng.choice(3, p=[0.5, 0.45, 0.05])]
        view_deg = rng.uniform(55, 95)
        upward_deg = view_deg * size[1] / max(size)
        return cls.aimed(
            target + np.array([0, 0.4 * close, 0]),
            distance_m=rng.uniform(1.2, 2.6)
            if close
            else rng.uniform(1.7, 4)
            if rng.random() < 0.7
            else rng.uniform(4, 7),
            height_m=rng.uniform(0.6, 1.5) if rng.random() < 0.5 else rng.uniform(1.5, 2.8),
            bearing_deg=bearing_deg,
            pan_deg=rng.uniform(-0.35, 0.35) * view_deg * size[0] / max(size),
            tilt_deg=rng.normal(0.03, 0.12) * upward_deg,
            roll_deg=rng.normal(0, 3) if rng.random() < 0.7 else rng.uniform(-17, 17),
            view_deg=view_deg,
            size=size,
        )

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pixel of each point, and the pixels that a metre covers there."""
        local = (points - self.position) @ self.rotation
        scale = self.focal_px / np.maximum(-local[..., 2], NEAREST_M)
        return local[..., :2] * scale[..., None] * (1, -1) + (self.width / 2, self.height / 2), scale

    def sees(self, pixels: np.ndarray) -> np.ndarray:
        return np.asarray(((pixels >= 0) & (pixels <= (self.width, self.height))).all(-1))
