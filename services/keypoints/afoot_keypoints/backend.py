"""What tracking asks of a pose network."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol, TypeVar, runtime_checkable

import numpy as np

from afoot_keypoints.crop import Crop

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Sighting:
    joints: np.ndarray  # 18 x (x, y, visibility), including those guessed outside the picture
    presence: float
    sharpness: float  # the mean peak of the joints' heat maps
    next_crop: Crop
    found: np.ndarray | bool = True  # false for a joint that the network missed, whose place is only a guess
    trail: object = None  # what the back end needs for its next glance


class Backend(Protocol):
    def detect(self, image: np.ndarray, within: Crop, min_score: float) -> list[tuple[float, Crop]]:
        """A score and a crop for each person found in that part of the picture, best first."""

    def look(self, image: np.ndarray, crop: Crop) -> Sighting:
        """The one person whom the crop is around."""

    def glance(self, image: np.ndarray, last: Sighting) -> Sighting | None:
        """A cheaper look at someone who was seen a moment ago. None if it is unsure, or there is no such thing."""


@runtime_checkable
class Batching(Protocol):
    """A back end that gains from seeing several cameras' frames at once."""

    batch: int  # the most frames

    def warm_up(self) -> None:
        """Get ready for batches of every size."""

    def together(self, jobs: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
        """Run each job, which tracks one frame, to its end."""
