"""The orders in which OpenPose's models list joints, and whether a file's bones bear one out."""

from collections.abc import Callable, Sequence

import numpy as np

from afoot_proto.home import Layout
from afoot_proto.skeleton import LIMBS, NECK, NOSE, SHOULDERS, from_body25

FROM_BODY25B = [0, 17, 6, 8, 10, 5, 7, 9, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3]
# Each of LIMBS in standing heights. Those of the head are generous, as noise lengthens them.
BONES = np.array([0.13, 0.11, 0.17, 0.15, 0.11, 0.17, 0.15, 0.3, 0.23, 0.23, 0.3, 0.23, 0.23, 0.05, 0.07, 0.05, 0.07])
STRETCHED = 3.0  # a bone can look shorter than it is, but not this much longer than the others
MIN_BONES = 8


def _from_body25b(joints: np.ndarray) -> np.ndarray:
    return _with_low_neck(joints[FROM_BODY25B])


def _from_mpi(joints: np.ndarray) -> np.ndarray:
    """It has the top of the head, and no face."""
    body = np.vstack([joints[:14], np.zeros((4, 3))])
    body[NOSE] = _between(joints[[NOSE, NECK]])
    return _with_low_neck(body)


def _with_low_neck(joints: np.ndarray) -> np.ndarray:
    """COCO's neck lies between the shoulders."""
    joints[NECK] = _between(joints[SHOULDERS])
    return joints


def _between(pair: np.ndarray) -> np.ndarray:
    return pair.mean(0) * (pair[:, 2].min() > 0)


# Each one's count of joints, and its way to the 18. Of two with one count, the first is the usual.
LAYOUTS: dict[Layout, tuple[int, Callable[[np.ndarray], np.ndarray]]] = {
    "coco": (18, np.copy),
    "body25": (25, from_body25),
    "body25b": (25, _from_body25b),
    "mpi": (15, _from_mpi),
}


def with_count(joints: int) -> list[Layout]:
    return [name for name, (count, _) in LAYOUTS.items() if count == joints]


def contradicted(layout: Layout, people: Sequence[np.ndarray]) -> bool:
    """Whether most of these people, read that way, have a bone that no human has."""
    starts, ends = np.array(LIMBS).T
    votes = []
    for joints in map(LAYOUTS[layout][1], people):
        known = (joints[starts, 2] > 0) & (joints[ends, 2] > 0)
        heights = (np.hypot(*(joints[starts] - joints[ends])[:, :2].T) / BONES)[known]
        if len(heights) >= MIN_BONES:
            votes.append(heights.max() > STRETCHED * np.quantile(heights, 0.7))
    return 2 * sum(votes) > len(votes)
