"""A steady posture, from the posture model's votes and from where the body is believed to be."""

from collections import Counter, deque

import numpy as np

from afoot_pose.level import FLOOR_LYING, FLOOR_SITTING, FURNITURE_LYING, UP
from afoot_pose.posture import ON_FEET
from afoot_proto.observations import Posture

VOTE_S = 0.5


class Namer:
    def __init__(self, t_s: float) -> None:
        self.posture: Posture = "unknown"
        self.since_s = t_s
        self._votes: deque[tuple[float, Posture]] = deque()

    def update(self, t_s: float, vote: Posture | None, levels: np.ndarray, lowered: bool, seated: bool) -> None:
        """With no vote the posture stays. `lowered`: not at full height lately. `seated`: sunk with a straight back."""
        while self._votes and self._votes[0][0] <= t_s - VOTE_S:
            self._votes.popleft()
        if vote and (vote != "lying" or levels[UP] < 0.8):
            self._votes.append((t_s, vote))
        counts = Counter(posture for _, posture in self._votes)
        best = max(counts, key=lambda name: (counts[name], name == self.posture), default=self.posture)
        lying = levels[FLOOR_LYING] + levels[FURNITURE_LYING]
        if lying > (0.4 if self.posture == "lying" else 0.5):
            best = "lying"
        elif levels[FLOOR_SITTING] > 0.5 and best != "crouching" and (best != "unknown" or lowered):
            best = "sitting"
        elif best == "lying" and lying < 0.2:
            best = "unknown"
        elif best in ON_FEET and seated:
            best = "sitting"
        if best != self.posture:
            self.posture, self.since_s = best, t_s
