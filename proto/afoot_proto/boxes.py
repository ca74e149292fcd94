"""Upright rectangles: left, top, right, bottom."""

from typing import TYPE_CHECKING

from afoot_proto.limits import Pixel

if TYPE_CHECKING:  # the command line reads this before it needs numpy
    import numpy as np

Box = tuple[Pixel, Pixel, Pixel, Pixel]


def around(points: "np.ndarray") -> Box:
    """The smallest box that holds n x 2 points."""
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return left, top, right, bottom


def area(box: Box) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def longest_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def intersection(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def share_inside(box: Box, other: Box) -> float:
    """How much of `box` lies in `other`, from 0 to 1."""
    return area(intersection(box, other)) / max(area(box), 1e-9)


def overlap(a: Box, b: Box) -> float:
    """How much of the smaller box lies in the larger, from 0 to 1."""
    return max(share_inside(a, b), share_inside(b, a))


def iou(a: Box, b: Box) -> float:
    both = area(intersection(a, b))
    return both / max(area(a) + area(b) - both, 1e-9)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def scaled(box: Box, x: float, y: float) -> Box:
    return box[0] * x, box[1] * y, box[2] * x, box[3] * y


def rounded(box: Box, digits: int = 1) -> Box:
    left, top, right, bottom = (round(float(side), digits) for side in box)
    return left, top, right, bottom
