"""What tracking asks of a pose network."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from afoot_keypoints.crop import Crop


@dataclass(frozen=True, slots=True)
class Sighting:
    joints: np.ndarray  # 18 x (x, y, visibility), including those guessed outside the picture
    presence: float
    sharpness: float  # the mean peak of the joints' heat maps
    next_crop: Crop


class Backend(Protocol):
    def detect(self, image: np.ndarray, within: Crop, min_score: float) -> list[tuple[float, Crop]]:
        """A score and a crop for each person found in that part of the picture, best first."""

    def look(self, image: np.ndarray, crop: Crop) -> Sighting:
        """The one person whom the crop is around."""
