"""The one skeleton: OpenPose's 18 COCO joints, each x, y and confidence. Confidence 0 means missing."""

from typing import TYPE_CHECKING, Annotated

from afoot_proto.limits import Items, Metres, Pixel

if TYPE_CHECKING:
    import numpy as np

JOINTS = (
    "nose", "neck", "shoulder_r", "elbow_r", "wrist_r", "shoulder_l", "elbow_l", "wrist_l", "hip_r", "knee_r",
    "ankle_r", "hip_l", "knee_l", "ankle_l", "eye_r", "eye_l", "ear_r", "ear_l",
)  # fmt: skip
NOSE, NECK = 0, 1
HEAD, SHOULDERS, HIPS, KNEES, ANKLES = [16, 17], [2, 5], [8, 11], [9, 12], [10, 13]  # each right, left
LIMBS = (
    (1, 0), (1, 2), (2, 3), (3, 4), (1, 5), (5, 6), (6, 7), (1, 8), (8, 9), (9, 10), (1, 11), (11, 12), (12, 13),
    (0, 14), (14, 16), (0, 15), (15, 17),
)  # fmt: skip
# Each of LIMBS in standing heights. Those of the head are generous, as noise lengthens them.
BONES = (0.13, 0.11, 0.17, 0.15, 0.11, 0.17, 0.15, 0.3, 0.23, 0.23, 0.3, 0.23, 0.23, 0.05, 0.07, 0.05, 0.07)
MIRRORED = [0, 1, 5, 6, 7, 2, 3, 4, 11, 12, 13, 8, 9, 10, 15, 14, 17, 16]  # each joint's twin on the other side
FROM_BODY25 = [*range(8), *range(9, 19)]

EACH_JOINT = Items(len(JOINTS), len(JOINTS))
Keypoints = Annotated[tuple[tuple[Pixel, Pixel, Pixel], ...], EACH_JOINT]
# Right-handed, y up; none for a missing joint.
Joints3D = Annotated[tuple[tuple[Metres, Metres, Metres] | None, ...], EACH_JOINT]
UNSEEN: Keypoints = ((0.0, 0.0, 0.0),) * len(JOINTS)


def from_body25(joints: "np.ndarray") -> "np.ndarray":
    """From ... x 25 x 3: without the middle of the hips, and the feet."""
    return joints[..., FROM_BODY25, :]


def pack(joints: "np.ndarray") -> Keypoints:
    """An 18 x 3 array as message numbers. They are rounded here, so that a file of messages replays exactly."""
    rounded = (joints.astype(float) * (10, 10, 100)).round() / (10, 10, 100)
    return tuple(map(tuple, rounded.tolist()))
