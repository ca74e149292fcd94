"""Random poses of each kind, for the puppet."""

from dataclasses import replace

from numpy.random import Generator

from afoot_training.puppet import Pose


def _pose(rng: Generator, pitch: float, thigh: float, shin: float, uneven: float = 6, **rest: float) -> Pose:
    """Thigh and shin are degrees forwards from straight down."""
    a, b, c, d = rng.normal(0, uneven, 4)
    arms = pitch * (pitch > 0) + rng.choice([rng.normal(5, 12), rng.uniform(-20, 150)], p=[0.75, 0.25])
    pose = Pose(
        pitch=pitch,
        roll=rng.normal(0, 3),
        twist=rng.normal(0, 4),
        hip_r=pitch + thigh + a,
        hip_l=pitch + thigh + b,
        knee_r=max(0, thigh - shin + c),
        knee_l=max(0, thigh - shin + d),
        legs_apart=rng.uniform(0, 8 + thigh / 4.5),
        arm_r=arms + rng.normal(0, 15),
        arm_l=arms + rng.normal(0, 15),
        elbow=rng.uniform(0, 100),
        arms_apart=abs(rng.normal(5, 18)),
    )
    return replace(pose, **rest)


def standing(rng: Generator) -> Pose:
    return _pose(rng, abs(rng.normal(0, 9)) - 2, rng.uniform(0, 6), rng.uniform(-6, 0), uneven=4)


def bending(rng: Generator) -> Pose:
    give = rng.uniform(0, 1)
    return _pose(rng, rng.uniform(35, 115), 8 + 35 * give, 6 - 20 * give)


def crouching(rng: Generator) -> Pose:
    return _pose(rng, rng.uniform(15, 72), rng.uniform(72, 118), rng.uniform(-62, -25), uneven=8)


def kneeling(rng: Generator) -> Pose:
    pose = _pose(rng, rng.uniform(0, 45), rng.uniform(0, 60), -90, uneven=3)
    return replace(pose, hip_r=pose.pitch + 90, knee_r=100) if rng.random() < 0.35 else pose


def seated(rng: Generator) -> Pose:
    return _pose(rng, rng.uniform(-35, 35), rng.uniform(72, 98), rng.uniform(-18, 35))


def seated_bent(rng: Generator) -> Pose:
    return _pose(rng, rng.uniform(35, 75), rng.uniform(75, 95), rng.uniform(-10, 20))


def legs_out(rng: Generator) -> Pose:
    """Sitting on the floor or on a bed."""
    thigh = rng.choice([rng.uniform(88, 100), rng.uniform(100, 145)])
    pose = _pose(rng, rng.uniform(-45, 30), thigh, 178 - thigh, roll=rng.normal(0, 12))
    if rng.random() < 0.2:  # cross-legged
        return replace(pose, hip_r=pose.pitch + 120, hip_l=pose.pitch + 120, knee_r=140, knee_l=140, legs_apart=45)
    return pose


def on_all_fours(rng: Generator) -> Pose:
    pitch = rng.uniform(75, 105)
    return _pose(rng, pitch, rng.uniform(-10, 35), -90, elbow=0, arm_r=pitch, arm_l=pitch + 10)


def lying(rng: Generator) -> Pose:
    """With the head behind the feet (negative pitch) or ahead of them."""
    pose = _pose(rng, 0, 0, 0, arms_apart=rng.uniform(0, 100), legs_apart=rng.uniform(0, 14), roll=rng.normal(0, 10))
    way, pitch = rng.choice([-1, 1]), 90 - min(abs(rng.normal(0, 11)), 30)  # some are propped on their elbows
    kind, bend = rng.random(), rng.uniform(0, 1, 2) * (rng.random() < 0.6)
    if kind < 0.35:  # on the side, curled or straight
        hips, knees = 70 * bend[0] + rng.uniform(0, 20, 2), 95 * bend[0] + rng.uniform(0, 25, 2)
        twist = rng.choice([-1, 1]) * rng.uniform(65, 115)
    elif kind < 0.7:  # on the back
        hips, knees, twist = 60 * bend + 90 - pitch, 115 * bend, (0 if way < 0 else 180) + rng.normal(0, 12)
    else:
        hips, knees, twist = (
            pitch - 90 + 35 * bend * rng.random(),
            60 * bend,
            (180 if way < 0 else 0) + rng.normal(0, 12),
        )
    (hip_r, hip_l), (knee_r, knee_l) = hips, knees
    return replace(pose, pitch=way * pitch, twist=twist, hip_r=hip_r, hip_l=hip_l, knee_r=knee_r, knee_l=knee_l)


def sprawled_back(rng: Generator) -> Pose:
    """Lying back on a bed, with the feet still on the floor."""
    return _pose(rng, -rng.uniform(70, 90), rng.uniform(75, 95), rng.uniform(0, 30), roll=rng.normal(0, 25))
