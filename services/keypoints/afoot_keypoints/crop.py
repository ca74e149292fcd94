"""The turned square that a network sees of the picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

BODY_MARGIN = 1.25  # the landmark network was trained with this much room around the body


@dataclass(frozen=True, slots=True)
class Crop:
    x: float
    y: float
    side: float
    turn: float = 0.0  # radians clockwise from upright

    @classmethod
    def of_body(cls, hips: np.ndarray, above_head: np.ndarray) -> "Crop":
        dx, dy = (above_head - hips).tolist()
        return cls(float(hips[0]), float(hips[1]), 2 * BODY_MARGIN * math.hypot(dx, dy), math.atan2(dx, -dy))

    def cut(self, image: np.ndarray, size: int, border: int) -> np.ndarray:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, self._matrix(size), (size, size), flags=flags, borderMode=border)

    def to_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        """Where n x 2 points of the cut-out lie in the picture."""
        matrix = self._matrix(size)
        return points @ matrix[:, :2].T + matrix[:, 2]

    def offsets(self, steps: np.ndarray, size: int) -> np.ndarray:
        """What n x 2 steps within the cut-out are in the picture."""
        return steps @ self._matrix(size)[:, :2].T

    def from_picture(self, points: np.ndarray, size: int) -> np.ndarray:
        matrix = self._matrix(size)
        return (points - matrix[:, 2]) @ matrix[:, :2] * (size / self.side) ** 2

    def _matrix(self, size: int) -> np.ndarray:
        cos, sin = math.cos(self.turn) * self.side / size, math.sin(self.turn) * self.side / size
        return np.array([[cos, -sin, self.x - (cos - sin) * size / 2], [sin, cos, self.y - (sin + cos) * size / 2]])
