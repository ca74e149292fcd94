"""OpenPose behind tracking's two questions. It finds everyone in one run, so both are answered from that."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import numpy as np

from afoot_keypoints.backend import Result, Sighting
from afoot_keypoints.crop import Crop
from afoot_keypoints.openpose.gathering import Gathering
from afoot_keypoints.openpose.network import PoseNetwork
from afoot_keypoints.openpose.sightings import nobody_in, sighting_of

NEAR = 0.3  # of a crop's side: hips further from its middle are someone else's
MIN_JOINTS = 3  # of our 18: a BODY_25 skeleton can be all foot


class OpenPose:
    def __init__(self, network: PoseNetwork, batch: int = 1) -> None:
        self._network, self.batch = network, batch
        self._gathering = Gathering(self._everyone, batch)

    def detect(self, image: np.ndarray, within: Crop, min_score: float) -> list[tuple[float, Crop]]:
        found = [(each.presence, each.next_crop) for each in self._gathering.ask(image) if each.presence >= min_score]
        return [each for each in found if max(abs(each[1].x - within.x), abs(each[1].y - within.y)) < 0.6 * within.side]

    def look(self, image: np.ndarray, crop: Crop) -> Sighting:
        def way(sighting: Sighting) -> float:
            other = sighting.next_crop
            return math.hypot(other.x - crop.x, other.y - crop.y) / max(crop.side, other.side, 1)

        near = [each for each in self._gathering.ask(image) if way(each) < NEAR]
        # A scrap of a skeleton must not win over the body beside it.
        return max(near, key=lambda each: each.presence * (1 - way(each) / NEAR), default=None) or nobody_in(crop)

    def glance(self, image: np.ndarray, last: Sighting) -> None:
        return None

    def warm_up(self) -> None:
        self._network.warm_up(self.batch)

    def together(self, jobs: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
        return self._gathering.run(jobs)

    def _everyone(self, images: Sequence[np.ndarray]) -> list[list[Sighting]]:
        return [
            [sighting_of(joints) for joints in people if np.count_nonzero(joints[:, 2]) >= MIN_JOINTS]
            for people in self._network(images)
        ]
