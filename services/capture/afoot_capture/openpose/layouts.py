"""The orders in which OpenPose's models list joints, and whether a file's bones bear one out."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from afoot_proto.home import Layout
from afoot_proto.skeleton import BONES, LIMBS, NECK, NOSE, SHOULDERS, from_body25

FROM_BODY25B = [0, 17, 6, 8, 10, 5, 7, 9, 12, 14, 16, 11, 13, 15, 2, 1, 4, 3]
MIN_BONES, SURE = 6, 0.25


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


def misfit(layout: Layout, people: Sequence[np.ndarray]) -> float:
    """How many times too long their worst bones are, read that way. A bone can look shorter, but never longer."""
    starts, ends = np.array(LIMBS).T
    stretches = []
    for joints in map(LAYOUTS[layout][1], people):
        known = np.minimum(joints[starts, 2], joints[ends, 2]) > SURE
        heights = np.sort((np.hypot(*(joints[starts] - joints[ends])[:, :2].T) / BONES)[known])
        if len(heights) >= MIN_BONES:
            stretches.append(heights[-2] / max(np.median(heights), 1e-9))  # one may be a slip of the network's
    return float(np.median(stretches)) if stretches else math.nan
