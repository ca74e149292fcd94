"""A source of skeletons has no pixels to follow, and loses most people as they land. The way that they went tells."""

import math
from collections import deque

from afoot_proto.observations import CLEAR, Person, Posture

MEMORY_S = 2.5
LOST_S = 0.5  # a shorter gap is a flicker
CLEAR_LOOKS = 3  # a ghost has fewer
WINDOW_S = 0.28
DROP, SPEED = 0.17, 0.5  # standing heights, and those a second: sitting down is slower
OFF_SEAT_SPEED = 0.3
SUNK = 0.4  # standing heights: sitting down takes less
SLOWING_S = 0.7  # someone who is seen for longer after their fastest moment has stopped short of the floor


class Vanishing:
    def __init__(self) -> None:
        self._path: deque[tuple[float, float]] = deque()  # of their top, arms aside, down the picture
        self._clear_s, self._clear_looks, self._height = -math.inf, 0, 1.0
        self._seated_s = -math.inf

    def see(self, t_s: float, person: Person, height: float, posture: Posture) -> None:
        if posture == "sitting" and self._drop() < DROP / 2:
            self._seated_s = t_s
        if person.clarity >= 0.8 * CLEAR:
            self._clear_s, self._clear_looks, self._height = t_s, self._clear_looks + 1, height
        if tops := [y for _, y, sure in (*person.keypoints[:3], person.keypoints[5], *person.keypoints[14:]) if sure]:
            self._path.append((t_s, min(tops)))
        while self._path and self._path[0][0] < self._path[-1][0] - MEMORY_S:
            self._path.popleft()

    def has_landed(self, t_s: float, lying: bool) -> bool:
        """Whether someone who was plainly a person was lost on their way down, or last seen `lying`."""
        if not self._path or self._clear_looks < CLEAR_LOOKS or t_s - (seen_s := self._path[-1][0]) < LOST_S:
            return False
        speeds = (
            (y - then_y) / (at_s - then_s)
            for at_s, y in self._path
            for then_s, then_y in self._path
            if at_s >= seen_s - SLOWING_S and at_s - then_s >= WINDOW_S
        )
        drop = self._drop()
        speed = OFF_SEAT_SPEED if seen_s - self._seated_s < MEMORY_S else SPEED
        fell = drop > SUNK or (drop > DROP and max(speeds, default=0) > speed * self._height)
        return lying or (fell and seen_s - self._clear_s < MEMORY_S)

    def _drop(self) -> float:
        return (self._path[-1][1] - min(y for _, y in self._path)) / self._height if self._path else 0
