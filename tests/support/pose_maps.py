"""The maps that a perfect OpenPose network would give for known skeletons, drawn as in its training."""

import numpy as np

from afoot_keypoints.openpose.layout import STRIDE

SIZE = 656, 368
SIGMA_PX = 7
# BODY_25 of someone who faces the camera, in body heights.
FIGURE = np.array([
    (0, -0.11), (0, 0), (-0.11, 0), (-0.16, 0.16), (-0.18, 0.31), (0.11, 0), (0.16, 0.16), (0.18, 0.31), (0, 0.31),
    (-0.07, 0.31), (-0.08, 0.53), (-0.08, 0.74), (0.07, 0.31), (0.08, 0.53), (0.08, 0.74), (-0.03, -0.15),
    (0.03, -0.15), (-0.07, -0.13), (0.07, -0.13), (0.11, 0.81), (0.15, 0.8), (0.05, 0.78), (-0.11, 0.81),
    (-0.15, 0.8), (-0.05, 0.78),
])  # fmt: skip
APART_PX = 32  # two people's same joint: any closer, and their peaks run into one another


def crowd(count, layout, seed):
    """People x joints x 2, in random poses and places. Each one's box overlaps another's."""
    random, people = np.random.default_rng(seed), []
    figure = FIGURE if layout.joints == 25 else FIGURE[[*range(8), *range(9, 19)]]
    while len(people) < count:
        turn = random.normal(0, 0.25) + (random.random() < 0.2) * np.pi / 2
        bent = (figure + random.normal(0, 0.008, figure.shape)) @ [
            [np.cos(turn), np.sin(turn)],
            [-np.sin(turn), np.cos(turn)],
        ]
        person = bent * random.uniform(170, 260) + random.uniform((0, 0), SIZE)
        inside = (person > STRIDE).all() and (person + STRIDE < SIZE).all()
        apart = all(np.hypot(*(person - other).T).min() > APART_PX for other in people)
        overlaps = [(person.min(0) < other.max(0)).all() and (other.min(0) < person.max(0)).all() for other in people]
        if inside and apart and (any(overlaps) or not people):
            people.append(person)
    return np.array(people)


def draw(people, layout):
    """Where limbs overlap, their fields are averaged."""
    cells = np.stack(np.meshgrid(*(STRIDE * (np.arange(side // STRIDE) + 0.5) for side in SIZE)), -1)
    offsets = cells - people[:, :, None, None]
    heat = np.exp(-(offsets**2).sum(-1) / (2 * SIGMA_PX**2)).max(0, initial=0)
    maps = [*heat, 1 - heat.max(0)]
    for start, end in layout.limbs:
        bones = (people[:, end] - people[:, start])[:, None, None]
        unit = bones / (length := np.linalg.norm(bones, axis=-1))[..., None]
        along, aside = ((offsets[:, start] * way).sum(-1) for way in (unit, unit[..., ::-1] * (1, -1)))
        on = (np.abs(along - length / 2) <= length / 2 + STRIDE) & (np.abs(aside) <= STRIDE)
        maps += list((on[..., None] * unit).sum(0).transpose(2, 0, 1) / np.maximum(on.sum(0), 1))
    return np.array(maps, np.float32)


def recovered(people, found, within_px=0.1):
    """Whether everyone was found, with every joint their own and in its place, and nobody else."""
    errors = np.abs(people[:, None] - found[None, :, :, :2]).max((2, 3))
    return len(found) == len(people) and bool((errors.min(1) < within_px).all())
