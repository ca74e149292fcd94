"""Short scenes for the puppet: someone walks in, and then falls, naps, crouches, sits or leaves."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from numpy.random import Generator

from afoot_pose.level import FLOOR_LYING, FLOOR_SITTING, FURNITURE_LYING, UP
from afoot_training import poses
from afoot_training.puppet import FLESH_M, Pose, animate, joints, placed, turn

UNLABELLED = -1
MAT_M = 0.1  # a rug or a thin mattress is floor, though the furniture model may call it a bed


@dataclass(frozen=True)
class Bed:
    """A bed or a sofa. Its length runs along its own x, and its front faces its own +z."""

    centre: np.ndarray
    yaw: float
    length_m: float
    depth_m: float
    height_m: float
    back_m: float  # the height of its back or headboard
    is_sofa: bool

    def corners(self) -> np.ndarray:
        x, z = self.length_m / 2, self.depth_m / 2
        base = list(product((-x, x), (0, self.height_m), (-z, z)))
        back = [(-x, self.back_m, -z), (x, self.back_m, -z) if self.is_sofa else (-x, self.back_m, z)]
        return np.array(base + back) @ turn(1, self.yaw).T + self.centre

    def covers(self, points: np.ndarray) -> np.ndarray:
        local = (points - self.centre) @ turn(1, self.yaw)
        return (np.abs(local[..., 0]) < self.length_m / 2) & (np.abs(local[..., 2]) < self.depth_m / 2)


@dataclass
class Script:
    """It happens around the origin. If it uses a bed, that lies behind (-z)."""

    rng: Generator
    height_m: float
    keys: list[tuple[float, np.ndarray]] = field(default_factory=list)
    levels: list[int] = field(default_factory=list)
    bed: Bed | None = None
    on_bed: bool = False

    def go(
        self, seconds: float, pose: Pose, level: int, x: float = 0, z: float = 0, on_m: float = 0, by_feet: bool = True
    ) -> None:
        numbers = placed(pose, x, z, on_m, by_feet, self.height_m)
        if self.keys:  # turn the short way
            numbers[0] = self.keys[-1][1][0] + (numbers[0] - self.keys[-1][1][0] + 180) % 360 - 180
        self.keys.append((self.keys[-1][0] + seconds if self.keys else 0, numbers))
        self.levels.append(level)

    def stay(self, seconds: float) -> None:
        self.keys.append((self.keys[-1][0] + seconds, self.keys[-1][1]))
        self.levels.append(self.levels[-1])

    def play(self, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The joints, the level (unlabelled on the way between two), and whether a watcher would think them up."""
        at, levels = np.array([t_s for t_s, _ in self.keys]), np.array(self.levels)
        index = (np.searchsorted(at, times_s, "right") - 1).clip(0, len(at) - 2)
        progress = (times_s - at[index]) / (at[index + 1] - at[index])
        labels = np.where(levels[index] == levels[index + 1], levels[index], UNLABELLED)
        return animate(self.keys, times_s, self.height_m), labels, levels[index + (progress > 0.75)] == UP


def random_script(rng: Generator) -> Script:
    script = Script(rng, rng.uniform(1.5, 1.9))
    scenes: list[Callable[[Script], None]] = [_to_floor, _to_bed, _stays_up, _off_bed, _leaves]
    scenes[rng.choice(len(scenes), p=[0.31, 0.28, 0.23, 0.13, 0.05])](script)
    script.stay(1.6)
    if not script.bed and rng.random() < 0.55:
        _bed_nearby(script)
    return script


def _walk_in(script: Script, from_front: bool = False) -> float:
    rng = script.rng
    heading = rng.uniform(90, 270) if from_front else rng.uniform(0, 360)
    distance = rng.uniform(0, 1) if rng.random() < 0.5 else rng.uniform(1, 2.8)
    x, _, z = -distance * turn(1, heading)[:, 2]
    pose = replace(poses.standing(rng), yaw=heading)
    script.go(0, pose, UP, x, z)
    script.go(0.4 + distance / rng.uniform(0.7, 1.6), pose, UP)
    return heading


def _end_on_floor(script: Script, yaw: float, fast: bool, away_from_bed: bool = False) -> None:
    rng = script.rng
    kind = rng.choice(3, p=[0.68, 0.25, 0.07])
    pose = [poses.lying, poses.legs_out, poses.on_all_fours][kind](rng)
    level = FLOOR_SITTING if kind else FLOOR_LYING
    x, z = rng.normal(0, 0.3, 2)
    if away_from_bed:
        along = rng.choice([-90, 90]) + rng.normal(0, 20) if rng.random() < 0.6 else rng.uniform(0, 360)
        pose = replace(pose, yaw=along)
        nearest = joints(placed(pose, 0, 0, by_feet=False)[None])[0, :, 2].min()
        z = -0.35 - nearest + abs(z)
    else:
        pose = replace(pose, yaw=yaw + rng.normal(0, 55))
    if not fast:
        script.go(rng.uniform(1, 1.8), replace(poses.kneeling(rng), yaw=yaw), UP)
    by_feet = not away_from_bed and rng.random() < 0.65
    script.go(rng.uniform(0.7, 1.5) if fast else rng.uniform(1.5, 3), pose, level, x, z, by_feet=by_feet)


def _to_floor(script: Script) -> None:
    rng = script.rng
    if rng.random() < 0.25:
        script.go(0, replace(poses.seated(rng), yaw=(yaw := rng.uniform(0, 360))), UP)
        script.stay(0.6)
    else:
        yaw = _walk_in(script)
    _end_on_floor(script, yaw, fast=rng.random() < 0.7)
    if rng.random() < 0.1:
        last = joints(script.keys[-1][1][None])[0]
        along = np.degrees(np.arctan2(*(last[1] - last[10])[[2, 0]] * (-1, 1))) + rng.normal(0, 20)
        centre = (last[8] + rng.normal(0, 0.15, 3)) * (1, 0, 1)
        script.bed = Bed(centre, along, rng.uniform(1.4, 2), rng.uniform(0.7, 1.3), MAT_M, MAT_M, False)


def _stays_up(script: Script) -> None:
    rng = script.rng
    kinds = [poses.bending, poses.crouching, poses.kneeling, poses.seated, poses.seated_bent]
    kind = kinds[rng.choice(len(kinds), p=[0.22, 0.25, 0.13, 0.33, 0.07])]
    yaw = _walk_in(script) + rng.normal(0, 50)
    script.go(0.6 + 1.6 * rng.random() ** 1.5, replace(kind(rng), yaw=yaw), UP, *rng.normal(0, 0.15, 2))


def _leaves(script: Script) -> None:
    yaw = _walk_in(script) + script.rng.normal(0, 40)
    x, _, z = 4 * turn(1, yaw)[:, 2]
    script.go(script.rng.uniform(2.5, 4), replace(poses.standing(script.rng), yaw=yaw), UP, x, z)


def _random_bed(rng: Generator) -> Bed:
    is_sofa = rng.random() < 0.45
    depth = rng.uniform(0.75, 1) if is_sofa else rng.uniform(0.9, 1.9)
    height = rng.uniform(0.36, 0.48) if is_sofa else rng.uniform(0.38, 0.68)
    back = rng.uniform(0.7, 0.95) if is_sofa else height + rng.uniform(0.05, 0.5)
    centre = np.array([rng.uniform(-0.6, 0.6), 0, -0.25 - depth / 2])
    return Bed(centre, 0, rng.uniform(1.8, 2.2), depth, height, back, is_sofa)


def _sit_on_edge(script: Script, bed: Bed, seconds: float) -> None:
    script.go(seconds, replace(poses.seated(script.rng), yaw=script.rng.normal(0, 15)), UP, 0, -0.42, by_feet=False)
    script.keys[-1][1][14] = bed.height_m + FLESH_M


def _lie_on(script: Script, bed: Bed, seconds: float, pose: Pose, level: int) -> None:
    rng = script.rng
    across = rng.normal(0, 5 if bed.depth_m < 1.2 else 30)
    z = bed.centre[2] + rng.uniform(-0.4, 0.5) * (bed.depth_m - 0.55) + 0.08 * bed.is_sofa
    pose = replace(pose, yaw=rng.choice([-90, 90]) + across)
    script.go(seconds, pose, level, bed.centre[0] + rng.normal(0, 0.18), z, bed.height_m - 0.03, by_feet=False)


def _to_bed(script: Script) -> None:
    rng = script.rng
    bed = script.bed = _random_bed(rng)
    script.on_bed, fast = True, rng.random() < 0.35
    if rng.random() < 0.75:
        _walk_in(script, from_front=True)
    if not script.keys or not fast:
        _sit_on_edge(script, bed, rng.uniform(0.8, 1.6))
        script.stay(0.4)
    seconds, ending = rng.uniform(0.7, 1.4) if fast else rng.uniform(1.5, 3), rng.random()
    if ending < 0.54:
        _lie_on(script, bed, seconds, poses.lying(rng), FURNITURE_LYING)
    elif ending < 0.7:
        pose = replace(poses.sprawled_back(rng), yaw=rng.normal(0, 25) + 50 * bed.is_sofa * rng.choice([-1, 1]))
        script.go(seconds, pose, FURNITURE_LYING, 0, -0.45, by_feet=False)
        script.keys[-1][1][14] = bed.height_m + FLESH_M
    elif ending < 0.8:
        _lie_on(script, bed, seconds, poses.legs_out(rng), UP)
    else:
        _sit_on_edge(script, bed, seconds)
        script.keys[-1][1][14:] -= rng.uniform(0, (0.1, 0.2))  # sunk into the cushions


def _off_bed(script: Script) -> None:
    rng = script.rng
    bed = script.bed = _random_bed(rng)
    if (start := rng.random()) < 0.4:
        _walk_in(script, from_front=True)
    elif start < 0.75:
        _sit_on_edge(script, bed, 0)
    else:
        _lie_on(script, bed, 0, poses.lying(rng), FURNITURE_LYING)
    script.stay(0.6)
    _end_on_floor(script, 0, fast=rng.random() < 0.8 or start >= 0.75, away_from_bed=True)


def _bed_nearby(script: Script) -> None:
    rng = script.rng
    path = joints(np.array([pose for _, pose in script.keys]), script.height_m)
    for _ in range(8):
        centre = path[-1, 8] * (1, 0, 1) + rng.uniform(0.8, 2.6) * turn(1, rng.uniform(0, 360))[:, 2]
        bed = replace(_random_bed(rng), centre=centre, yaw=rng.uniform(0, 360))
        if not bed.covers(path).any():
            script.bed = bed
            return
