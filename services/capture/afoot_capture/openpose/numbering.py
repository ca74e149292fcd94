"""Steady people from skeletons that come in any order, with gaps, scraps and ghosts among them."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from afoot_proto import boxes
from afoot_proto.observations import MAX_PEOPLE, Person
from afoot_proto.skeleton import UNSEEN, pack

REACH, REACH_PER_S, MAX_REACH = 0.25, 1.5, 1.0  # how far joints may move between two sightings, in body lengths
HOLD_S = 1.5  # someone who is lost stays listed this long, as a fall is when a network loses people
FORGET_S = 3.0
MIN_JOINTS = 4  # fewer are a scrap that OpenPose could not join to anyone
BODY, FACE = slice(1, 14), [0, 14, 15, 16, 17]
# Ghosts on chairs and shadows are vague, and flicker.
CERTAIN, PLAUSIBLE, STEADY_S, FLICKER_S = 0.45, 0.25, 1.0, 0.25


@dataclass(eq=False)
class _Track:
    joints: np.ndarray
    length: float
    seen_s: float
    steady_since_s: float
    number: int = 0  # none until it has proved to be a person

    @property
    def box(self) -> boxes.Box:
        return boxes.rounded(boxes.around(self.joints[self.joints[:, 2] > 0, :2]))


class Numbering:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._numbers, self._t_s = count(1), 0.0

    def __call__(self, found: list[np.ndarray], t_s: float) -> tuple[Person, ...]:
        """From skeletons of 18 x 3."""
        found = [joints for joints in found if np.count_nonzero(joints[:, 2]) >= MIN_JOINTS]
        tracks = [
            track for track in self._tracks if t_s - track.seen_s <= (FORGET_S if track.number else FLICKER_S * 3)
        ]
        matches, people = _match(found, tracks, t_s), []
        for index, joints in enumerate(found):
            if not (track := matches.get(index)):
                tracks.append(track := _Track(joints, 1, t_s, t_s))
            clarity = _clarity(joints)
            if clarity < PLAUSIBLE or t_s - track.seen_s > max(FLICKER_S, t_s - self._t_s):
                track.steady_since_s = t_s
            track.joints, track.seen_s = joints, t_s
            track.length = max(boxes.longest_side(box := track.box), 0.95 * track.length)
            if clarity >= CERTAIN or _shows_face(joints) or t_s - track.steady_since_s >= STEADY_S:
                track.number = track.number or next(self._numbers)
            if track.number:
                people.append(Person(track.number, True, box, pack(joints), clarity=round(clarity, 2)))
        self._tracks, self._t_s = sorted(tracks, key=lambda track: -track.seen_s)[:MAX_PEOPLE], t_s
        lost = [track for track in self._tracks if track.number and 0 < t_s - track.seen_s <= HOLD_S]
        return (*people, *(Person(track.number, False, track.box, UNSEEN, clarity=0) for track in lost))


def _match(found: list[np.ndarray], tracks: list[_Track], t_s: float) -> dict[int, _Track]:
    """The closest pairs first. A scrap, a ghost and a lost track each take what the others leave."""
    pairs = []
    for order, track in enumerate(tracks):
        lost_s = t_s - track.seen_s
        for index, joints in enumerate(found):
            if (distance := _distance(joints, track)) < min(REACH + REACH_PER_S * lost_s, MAX_REACH):
                pairs.append(
                    (distance - 0.02 * joints[:, 2].sum() + 0.2 * lost_s + 0.3 * (not track.number), index, order)
                )
    matches: dict[int, _Track] = {}
    for _, index, order in sorted(pairs):
        if index not in matches and tracks[order] not in matches.values():
            matches[index] = tracks[order]
    return matches


def _clarity(joints: np.ndarray) -> float:
    """A confidence is the peak of the joint's heat map. Missing joints count for a little, as they may be hidden."""
    peaks = joints[BODY, 2]
    return float(peaks.sum() / (np.count_nonzero(peaks) + 0.3 * np.count_nonzero(peaks == 0)))


def _shows_face(joints: np.ndarray) -> bool:
    return bool(np.count_nonzero(joints[FACE, 2] > 0.6) >= 3)


def _distance(joints: np.ndarray, track: _Track) -> float:
    present = joints[:, 2] > 0
    if (shared := present & (track.joints[:, 2] > 0)).any():
        return float(np.hypot(*(joints - track.joints)[shared, :2].T).mean()) / track.length
    return float(np.hypot(*(joints[present, :2].mean(0) - boxes.centre(track.box)))) / track.length
