"""Puts one of OpenPose's skeletons in the terms that tracking uses."""

import numpy as np

from afoot_keypoints.backend import Sighting
from afoot_keypoints.crop import Crop
from afoot_proto.skeleton import HIPS, LIMBS, NECK

# Where each joint of someone who stands is: to their left, and down from the neck, in body heights.
STANDING = np.array([
    0 - 0.1j, 0, -0.1, -0.12 + 0.16j, -0.12 + 0.3j, 0.1, 0.12 + 0.16j, 0.12 + 0.3j, -0.06 + 0.3j, -0.06 + 0.53j,
    -0.06 + 0.76j, 0.06 + 0.3j, 0.06 + 0.53j, 0.06 + 0.76j, -0.02 - 0.12j, 0.02 - 0.12j, -0.045 - 0.11j, 0.045 - 0.11j,
])  # fmt: skip
BODY = slice(2, 14)  # shoulders to ankles
ABOVE_HEAD = 0.56  # body heights from the hips: where BlazePose's crop has its edge, so that sizes mean the same
VISIBLE_PEAK = 0.5  # a peak this high is a joint in plain view, which BlazePose gives a visibility of 1
WHOLE = 3.0  # peaks that add up to this much are certainly someone; scraps of a skeleton on furniture have less


def sighting_of(joints: np.ndarray) -> Sighting:
    """From 18 x (x, y, peak), with at least three joints."""
    peaks = joints[:, 2].clip(0, 1)
    found, points = peaks > 0, joints[:, 0] + 1j * joints[:, 1]
    body = _body(points, peaks)
    if not found[NECK]:
        points[NECK] = np.average(points - body * STANDING, weights=peaks)
    for parent, joint in LIMBS:
        if not found[joint]:
            points[joint] = points[parent] + body * (STANDING[joint] - STANDING[parent])
    hips = points[HIPS].mean()
    up = points[NECK] - hips
    top = hips + ABOVE_HEAD * abs(body) * up / max(abs(up), 1e-6)
    return Sighting(
        joints=np.column_stack([points.real, points.imag, np.minimum(peaks / VISIBLE_PEAK, 1)]),
        presence=min(float(peaks.sum()) / WHOLE, 1),
        sharpness=float(peaks[BODY].mean()),  # needs no scaling: both networks give 0.8 for someone in plain view
        next_crop=Crop.of_body(np.array([hips.real, hips.imag]), np.array([top.real, top.imag])),
        found=found,
    )


def nobody_in(crop: Crop) -> Sighting:
    return Sighting(np.tile([crop.x, crop.y, 0], (len(STANDING), 1)), 0, 0, crop, np.zeros(len(STANDING), bool))


def _body(points: np.ndarray, peaks: np.ndarray) -> complex:
    """The size and turn that take the standing figure to these joints, as one complex factor."""
    if peaks[NECK] and peaks[HIPS].any():
        turn = (np.average(points[HIPS], weights=peaks[HIPS]) - points[NECK]) / 1j
    else:  # from heights alone, which do not depend on the way that they face
        heights = STANDING.imag - np.average(STANDING.imag, weights=peaks)
        turn = (peaks * heights * points).sum() / 1j
    if bones := [limb for limb in LIMBS if peaks[limb[0]] and peaks[limb[1]]]:
        lengths, usual = (np.abs(np.diff(each[np.array(bones)])).sum() for each in (points, STANDING))
    else:
        lengths, usual = (np.abs(np.diff(each[peaks > 0])).sum() for each in (points, STANDING))
    return complex(lengths / usual * np.exp(1j * np.angle(turn)))
