"""Joints in metres. A joint's own pixel is often a hole, the wall behind the limb, or a hand in front of it."""

import numpy as np

from afoot_keypoints.depth.cloud import distances, points_at, points_under
from afoot_proto.observations import Depth
from afoot_proto.skeleton import BONES, HIPS, LIMBS, NECK, SHOULDERS

MIN_CONFIDENCE = 0.5  # a hidden joint would take the depth of what hides it
WINDOW_M = 0.06  # to each side of a joint; twice that is tried around a hole
SURFACE_M = 0.04  # readings this close to one another are of one surface
MIN_SHARE = 0.12  # of a window: fewer readings are specks at an edge
ADULT_M = 1.65
SHORTEST, LONGEST, SLACK_M = 0.5, 1.4, 0.08  # of an adult's bone; the slack is for flesh and the network's error
FRONT = 0.3  # how much being nearer the lens counts for, beside giving a bone its usual length
TRUNK_STEPS = np.array([(across, down) for across in (0.25, 0.5, 0.75) for down in np.linspace(0, 0.8, 5)])


def lift(depth: Depth, joints: np.ndarray) -> np.ndarray:
    """From 18 x (column, row, confidence) on the depth map to 18 x 3, with NaN where there is no telling.

    It works outwards from the chest, and puts each joint on the surface that gives it the likeliest bone.
    """
    points = np.full((len(joints), 3), np.nan)
    seen = joints[:, 2] >= MIN_CONFIDENCE
    if not seen[SHOULDERS].any() or (chest := _chest(depth, joints, seen)) is None:
        return points
    anchors = {NECK: (chest, 0.25)}  # for each joint, the last known point on the way to it, and how far that is
    if seen[NECK]:
        points[NECK] = _on_surface(depth, joints[NECK, :2], *anchors[NECK], exact=False)
    for (inner, outer), share in zip(LIMBS, BONES, strict=True):
        anchor, way_m = (points[inner], 0) if (known := np.isfinite(points[inner, 2])) else anchors[inner]
        anchors[outer] = anchor, way_m + share * ADULT_M
        if seen[outer]:
            points[outer] = _on_surface(depth, joints[outer, :2], *anchors[outer], exact=known and outer < 14)
    return points


def _chest(depth: Depth, joints: np.ndarray, seen: np.ndarray) -> np.ndarray | None:
    """The median over the trunk, which neither a hand in front nor a gap moves."""
    top, bottom = (joints[[joint for joint in pair if seen[joint]] or pair, :2] for pair in (SHOULDERS, HIPS))
    across, down = TRUNK_STEPS.T[..., None]
    upper, lower = (pair[0] + across * (pair[-1] - pair[0]) for pair in (top, bottom if seen[HIPS].any() else top))
    places = upper + down * (lower - upper)
    metres = points_under(depth, places.round().astype(int))[:, 2]
    if (known := np.isfinite(metres)).sum() < 3:
        return None
    return points_at(depth, places.mean(0)[None], np.median(metres[known])[None])[0]


def _on_surface(depth: Depth, pixel: np.ndarray, anchor: np.ndarray, usual_m: float, exact: bool) -> np.ndarray:
    """`exact`: one bone of the body leads here from the anchor, so it cannot be much shorter either."""
    ray, (column, row) = points_at(depth, pixel[None], np.ones(1))[0], pixel.round().astype(int)
    for window_m in (WINDOW_M, 2 * WINDOW_M):
        radius = max(1, round(window_m * depth.focal_px[0] / anchor[2]))
        rows, columns = (slice(max(0, at - radius), max(0, at + radius + 1), 1 + radius // 6) for at in (row, column))
        metres = np.sort(distances(depth.mm[rows, columns]).ravel())
        firsts, ends = np.searchsorted(metres, (metres - SURFACE_M, metres + SURFACE_M))
        surfaces = metres[((firsts + ends) // 2).clip(0, len(metres) - 1)]
        bones_m = np.linalg.norm(surfaces[:, None] * ray - anchor, axis=1)
        human = (bones_m <= LONGEST * usual_m + SLACK_M) & (bones_m >= SHORTEST * usual_m * exact)
        if (fitting := human & (ends - firsts >= max(2, MIN_SHARE * len(metres)))).any():
            return ray * surfaces[fitting][(exact * np.abs(bones_m - usual_m) + FRONT * surfaces)[fitting].argmin()]
    return np.full(3, np.nan)
