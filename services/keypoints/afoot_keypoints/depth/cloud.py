"""A depth map as points in metres: x to the picture's left, y up it, z away from the lens."""

import numpy as np

from afoot_proto.observations import Depth

NEAREST_M, FARTHEST_M = 0.2, 10.0  # 0 means unknown, and beyond this a stereo camera only guesses


def distances(mm: np.ndarray) -> np.ndarray:
    """In metres, and NaN where unknown."""
    metres = mm / np.float32(1000)
    return np.where((metres >= NEAREST_M) & (metres <= FARTHEST_M), metres, np.nan)


def points_at(depth: Depth, pixels: np.ndarray, metres: np.ndarray) -> np.ndarray:
    """From n x (column, row) and n distances to n x 3."""
    return np.column_stack([(depth.centre_px - pixels) / depth.focal_px * metres[:, None], metres])


def points_under(depth: Depth, pixels: np.ndarray) -> np.ndarray:
    """The points that n x (column, row) show, with NaN for unknown ones. A pixel outside counts as at the edge."""
    pixels = pixels.clip(0, np.array(depth.mm.shape[::-1]) - 1)
    return points_at(depth, pixels, distances(depth.mm[pixels[:, 1], pixels[:, 0]]))


def sampled(depth: Depth, fractions: np.ndarray) -> np.ndarray:
    """The points at n x 2 places in the picture, with NaN for unknown ones."""
    return points_under(depth, (fractions * depth.mm.shape[::-1]).astype(int))
