"""A jointed figure that is posed by angles. It needs numpy alone, so `afoot demo` uses it too.

Metres, y up. At rest it faces +z, and its left is +x.
"""

from dataclasses import astuple, dataclass

import numpy as np

from afoot_proto.skeleton import ANKLES, HIPS, NECK

FLESH_M = 0.08  # how far a joint stays from what it rests on
FACE = {0: (0, 0.17, 0.11), 14: (-0.03, 0.2, 0.09), 15: (0.03, 0.2, 0.09), 16: (-0.07, 0.19, 0), 17: (0.07, 0.19, 0)}


@dataclass(frozen=True)
class Pose:
    """Degrees. Limbs swing forwards from along the trunk, and knees bend backwards."""

    yaw: float = 0
    pitch: float = 0  # forwards
    roll: float = 0  # to its own left
    twist: float = 0  # about the spine
    hip_r: float = 0
    hip_l: float = 0
    knee_r: float = 0
    knee_l: float = 0
    legs_apart: float = 3
    arm_r: float = 0
    arm_l: float = 0
    elbow: float = 15
    arms_apart: float = 8
    x: float = 0  # of the pelvis
    y: float = 0
    z: float = 0


def turn(axis: int, degrees: np.ndarray | float) -> np.ndarray:
    """Rotation matrices about x, y or z: one for each angle."""
    radians = np.radians(degrees)
    matrix = np.zeros((*np.shape(radians), 3, 3))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[..., axis, axis] = 1
    matrix[..., a, a] = matrix[..., b, b] = np.cos(radians)
    matrix[..., b, a] = np.sin(radians)
    matrix[..., a, b] = -np.sin(radians)
    return matrix


def joints(angles: np.ndarray, height_m: float = 1.7) -> np.ndarray:
    """From n x the fields of `Pose` to n x 18 x 3."""
    yaw, pitch, roll, twist, hip_r, hip_l, knee_r, knee_l, legs_apart, arm_r, arm_l, elbow, arms_apart = angles.T[:13]
    body = np.zeros((len(angles), 18, 3))
    body[:, NECK] = 0, 0.51, 0
    for joint, offset in FACE.items():
        body[:, joint] = body[:, NECK] + offset
    limbs = [
        (2, (-0.18, 0.51, 0), arm_r, elbow, -arms_apart, 0.29, 0.25),
        (5, (0.18, 0.51, 0), arm_l, elbow, arms_apart, 0.29, 0.25),
        (8, (-0.1, 0, 0), hip_r, -knee_r, -legs_apart, 0.4, 0.39),
        (11, (0.1, 0, 0), hip_l, -knee_l, legs_apart, 0.4, 0.39),
    ]
    for root, start, swing, bend, apart, upper_m, lower_m in limbs:
        frame = turn(0, -swing) @ turn(2, apart)
        body[:, root] = start
        body[:, root + 1] = body[:, root] - upper_m * frame[:, :, 1]
        body[:, root + 2] = body[:, root + 1] - lower_m * (frame @ turn(0, -bend))[:, :, 1]
    whole = turn(1, yaw) @ turn(0, pitch) @ turn(2, -roll) @ turn(1, twist)
    return body @ whole.transpose(0, 2, 1) * (height_m / 1.7) + angles[:, None, 13:]


def placed(pose: Pose, x: float, z: float, on_m: float = 0, by_feet: bool = True, height_m: float = 1.7) -> np.ndarray:
    """The pose's numbers, resting on a surface, with its feet or else its pelvis above (x, z)."""
    numbers = np.array(astuple(pose), float)
    figure = joints(numbers[None], height_m)[0]
    anchor = figure[ANKLES if by_feet else HIPS].mean(0)
    lowest = figure[[NECK, 2, 5, 8, 9, 10, 11, 12, 13], 1].min()
    numbers[13:] += x - anchor[0], on_m + FLESH_M - lowest, z - anchor[2]
    return numbers


def animate(keys: list[tuple[float, np.ndarray]], times_s: np.ndarray, height_m: float = 1.7) -> np.ndarray:
    """The joints at each time, between key poses. Level travel while upright becomes a walk."""
    at, poses = np.array([t_s for t_s, _ in keys]), np.array([pose for _, pose in keys])
    index = (np.searchsorted(at, times_s, "right") - 1).clip(0, len(at) - 2)
    progress = ((times_s - at[index]) / (at[index + 1] - at[index])).clip(0, 1)[:, None]
    step = poses[index + 1] - poses[index]
    walking = (np.abs(step[:, 14]) < 0.06) & (np.hypot(step[:, 13], step[:, 15]) > 0.3) & (poses[index, 6] < 25)
    angles = poses[index] + step * np.where(walking[:, None], progress, progress**2 * (3 - 2 * progress))
    swing = 22 * np.sin(5.5 * times_s) * (walking & (progress[:, 0] < 1))
    angles[:, [4, 5, 9, 10]] += swing[:, None] * (1, -1, -0.7, 0.7)
    angles[:, [6, 7]] += (swing[:, None] * (-1.2, 1.2)).clip(0)
    figure = joints(angles, height_m)
    figure[:, :, 1] = figure[:, :, 1].clip(0.04)
    return figure
