"""Steady people from skeletons that come in any order, with gaps, scraps and ghosts among them."""

from dataclasses import dataclass

import numpy as np

from afoot_proto import boxes
from afoot_proto.observations import Person
from afoot_proto.skeleton import UNSEEN, pack

REACH, REACH_PER_S = 0.45, 0.7  # how far joints may move between two sightings, in body lengths
HOLD_S = 1.5  # someone who is lost stays listed this long, as a fall is when a network loses people
FORGET_S = 3.0
MIN_JOINTS = 4  # fewer are a scrap that OpenPose could not join to anyone
NEW_JOINTS, NEW_CLARITY = 6, 0.3  # ghosts on chairs and shadows stay below these
BODY = slice(1, 14)


@dataclass
class _Known:
    joints: np.ndarray  # each where it was last seen
    box: boxes.Box
    length: float
    seen_s: float


class Numbering:
    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}
        self._count = 0

    def __call__(self, found: list[np.ndarray], t_s: float) -> tuple[Person, ...]:
        """From skeletons of 18 x 3. The closest pairs of an earlier one and a present one are matched first."""
        self._known = {number: known for number, known in self._known.items() if t_s - known.seen_s <= FORGET_S}
        found = [joints for joints in found if np.count_nonzero(joints[:, 2]) >= MIN_JOINTS]
        pairs = [
            # A scrap or a ghost takes a number only if no fuller skeleton wants it, and a lost person waits likewise.
            (distance - 0.02 * joints[:, 2].sum() + 0.2 * (t_s - known.seen_s), index, number)
            for index, joints in enumerate(found)
            for number, known in self._known.items()
            if (distance := _distance(joints, known)) < REACH + REACH_PER_S * min(t_s - known.seen_s, 1)
        ]
        numbers: dict[int, int] = {}
        for _, index, number in sorted(pairs):
            if index not in numbers and number not in numbers.values():
                numbers[index] = number
        people = []
        for index, joints in enumerate(found):
            if index not in numbers and self._is_new(joints):
                numbers[index] = self._count = self._count + 1
            if index in numbers:
                people.append(self._see(numbers[index], joints, t_s))
        lost = [(number, known) for number, known in self._known.items() if 0 < t_s - known.seen_s <= HOLD_S]
        return (*people, *(Person(number, False, known.box, UNSEEN, clarity=0) for number, known in lost))[:32]

    def _is_new(self, joints: np.ndarray) -> bool:
        return bool(np.count_nonzero(joints[:, 2]) >= NEW_JOINTS and _clarity(joints) >= NEW_CLARITY)

    def _see(self, number: int, joints: np.ndarray, t_s: float) -> Person:
        box, before = boxes.rounded(boxes.around(joints[joints[:, 2] > 0, :2])), self._known.get(number)
        length = max(boxes.longest_side(box), 0.95 * before.length if before else 1)
        self._known[number] = _Known(joints, box, length, t_s)
        return Person(number, True, box, pack(joints), clarity=round(_clarity(joints), 2))


def _clarity(joints: np.ndarray) -> float:
    """A confidence is the peak of the joint's heat map. Missing joints count for a little, as they may be hidden."""
    peaks = joints[BODY, 2]
    return float(peaks.sum() / (np.count_nonzero(peaks) + 0.3 * np.count_nonzero(peaks == 0)))


def _distance(joints: np.ndarray, known: _Known) -> float:
    present = joints[:, 2] > 0
    if (shared := present & (known.joints[:, 2] > 0)).any():
        return float(np.hypot(*(joints - known.joints)[shared, :2].T).mean()) / known.length
    return float(np.hypot(*(joints[present, :2].mean(0) - boxes.centre(known.box)))) / known.length
