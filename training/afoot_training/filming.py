"""Films a script as the keypoints service would report it, with that service's kinds of mistake."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from afoot_keypoints import masks
from afoot_pose.level import FLOOR_LYING, FURNITURE_LYING, UP
from afoot_proto import boxes
from afoot_proto.observations import CLEAR, Furniture, Person, Region, Skeletons
from afoot_proto.skeleton import ANKLES, HIPS, KNEES, MIRRORED, NECK, SHOULDERS, UNSEEN, pack
from afoot_training import poses
from afoot_training.camera import VirtualCamera
from afoot_training.puppet import joints, placed
from afoot_training.scripts import MAT_M, UNLABELLED, Bed, Script

GRID = 4  # picture pixels to one of the mask
LIMB_WIDTHS_M = [(2, 3, 0.1), (3, 4, 0.08), (5, 6, 0.1), (6, 7, 0.08), (8, 9, 0.17), (9, 10, 0.12), (11, 12, 0.17),
                 (12, 13, 0.12), (2, 8, 0.2), (5, 11, 0.2), (2, 5, 0.14), (16, 17, 0.22), (1, 16, 0.12)]  # fmt: skip
# How often the skeleton is right, lost, nonsense inside the body's outline, or a short figure with straight legs.
RIGHT, LOST, NONSENSE, STRAIGHTENED = range(4)
FAULTS_UP, FAULTS_LOW, FAULTS_LYING = (0.87, 0.06, 0.03, 0.04), (0.74, 0.08, 0.08, 0.1), (0.5, 0.2, 0.26, 0.04)


@dataclass(frozen=True)
class Example:
    scene: Skeletons
    person: Person
    level: int
    up: bool  # what a watcher would have believed until now


def film(script: Script, rng: Generator) -> Iterator[Example]:
    start_s = script.keys[-2][0] if rng.random() < 0.12 else 0  # some begin when it is all over
    times_s = np.arange(start_s, script.keys[-1][0], rng.choice([0.2, 0.25, 0.33]))
    figure, levels, up = script.play(times_s)
    camera = _camera(script, figure[-1], rng)
    pixels, scales = camera.project(figure)
    hidden, furniture = _hidden(script, camera, figure[-1], rng), _furniture(script, camera, pixels[-1], rng)
    clutter = _Clutter(rng, pixels, scales, hidden.shape)
    if script.bed and script.on_bed and rng.random() < 0.45:
        clutter.rumple(_outline(script.bed, camera), pixels[-1], rng)
    bias, fault, nonsense, with_pixels = rng.normal(0, 0.025, (18, 2)), RIGHT, pixels[0], rng.random() < 0.88
    left_behind = np.zeros_like(hidden)
    trusting = bool(rng.random() < 0.3)  # a watcher that stays wrong must still be put right
    for index, t_s in enumerate(times_s.tolist()):
        silhouette = _silhouette(pixels[index], scales[index], hidden.shape)
        mask = clutter.spoil(silhouette, index) & (1 - hidden)
        if masks.count(silhouette) < 30 and levels[index] == UP:  # gone, leaving a shadow or a stirred curtain
            mask = left_behind
        elif masks.count(mask) > 60:
            left_behind = _patches(masks.widened(mask, 3), rng) * (rng.random() < 0.6)
        if fault == LOST and rng.random() < 0.25:
            mask = _patches(mask, rng)
        region = masks.describe(mask, GRID, GRID) if masks.count(mask) > 12 else None
        if not region:
            continue
        lying, tall = levels[index] in (FLOOR_LYING, FURNITURE_LYING), figure[index, NECK, 1] > 1.1
        if rng.random() < 0.45 or (index and levels[index] != levels[index - 1]):
            fault = rng.choice(4, p=FAULTS_LYING if lying else FAULTS_UP if tall else FAULTS_LOW)
            fault = LOST if mask is left_behind else fault
            nonsense = _nonsense(region, rng) if fault == NONSENSE else nonsense
        noise = (bias + rng.normal(0, 0.012, (18, 2))) * scales[index, :, None] * (2 if lying else 1)
        flat = _straightened(pixels[index], rng) if fault == STRAIGHTENED else pixels[index]
        keypoints = _detected(nonsense if fault == NONSENSE else flat + noise, camera, hidden, rng)
        usual = (
            0.35 if fault == NONSENSE else 0.47 if fault == STRAIGHTENED else 0.53 if lying else 0.7 if tall else 0.6
        )
        clarity = float(np.clip(rng.normal(usual, 0.1), 0.1, 0.9))
        if fault in (RIGHT, STRAIGHTENED) and clarity >= CLEAR:  # a clear skeleton cuts the clutter away
            flesh = masks.widened(silhouette, 0.1 * scales[index, 8] / GRID)
            region = masks.describe((mask | silhouette) & flesh & (1 - hidden), GRID, GRID) or region
        seen = bool(fault != LOST and keypoints[SHOULDERS, 2].max() > 0.3)
        person = Person(1, seen, region.box, pack(keypoints) if seen else UNSEEN, region, clarity)
        person = person if with_pixels else replace(person, region=None, clarity=0.7)
        scene = Skeletons("", index, t_s, camera.width, camera.height, (person,), furniture)
        settling = index > 0 and levels[index] != UP and levels[index - 1] == UNLABELLED
        yield Example(
            scene, person, UNLABELLED if settling else int(levels[index]), trusting or bool(up[max(0, index - 1)])
        )


def _camera(script: Script, last: np.ndarray, rng: Generator) -> VirtualCamera:
    middle = last[HIPS].mean(0)
    target = middle * (0.5, 0, 0.5) * (np.abs(middle).max() < 2.5) + (0, 0.8, 0)
    # The hard cases: the body along the line of sight, and a camera that is close and shows no floor.
    along = last[NECK] - last[ANKLES].mean(0)
    in_line, close = rng.random(2) < (0.22, 0.13)
    for _ in range(20):
        bearing = np.degrees(np.arctan2(along[0], along[2])) + rng.normal(0, 12) + 180 * rng.integers(2)
        camera = VirtualCamera.somewhere(rng, target, bearing if in_line else rng.uniform(0, 360), close)
        behind_sofa = script.bed and script.on_bed and camera.position[2] < script.bed.centre[2] - 0.6
        if not (script.bed and script.bed.covers(camera.position)) and (not behind_sofa or rng.random() < 0.15):
            break
    return camera


def _silhouette(pixels: np.ndarray, scales: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape, np.uint8)
    at, metre = (pixels / GRID).round().astype(int).tolist(), (scales / GRID).tolist()
    for a, b, width_m in LIMB_WIDTHS_M:
        cv2.line(mask, at[a], at[b], 1, max(1, round(width_m * metre[a])))
    return mask


def _outline(bed: Bed, camera: VirtualCamera) -> np.ndarray:
    hull = cv2.convexHull((camera.project(bed.corners())[0] / GRID).astype(np.int32))
    return cv2.fillConvexPoly(np.zeros((camera.height // GRID, camera.width // GRID), np.uint8), hull, 1)


def _hidden(script: Script, camera: VirtualCamera, last: np.ndarray, rng: Generator) -> np.ndarray:
    """What a bed or a table in front of the person covers."""
    hidden = np.zeros((camera.height // GRID, camera.width // GRID), np.uint8)
    if script.bed and not script.on_bed and script.bed.height_m > MAT_M:
        way = np.linspace(camera.position, last[HIPS].mean(0), 30)
        if script.bed.covers(way).sum() > 1:
            hidden |= _outline(script.bed, camera)
    if rng.random() < 0.12:
        (x, y), metre = camera.project(last[HIPS].mean(0) * (1, 0, 1))
        left, top = x + rng.uniform(-1.5, 0.3) * metre, y - rng.uniform(0.1, 0.7) * metre
        hidden |= masks.of_box(boxes.scaled((left, top, left + 1.2 * metre, 4000), 1 / GRID, 1 / GRID), hidden.shape)
    return hidden


def _furniture(script: Script, camera: VirtualCamera, last: np.ndarray, rng: Generator) -> tuple[Furniture, ...]:
    picture, found = (0, 0, camera.width, camera.height), []
    if script.bed and rng.random() < 0.82:
        outline = cv2.convexHull(camera.project(script.bed.corners())[0].astype(np.float32))
        frame = np.array([(0, 0), (camera.width, 0), picture[2:], (0, camera.height)], np.float32)
        area, visible = cv2.intersectConvexConvex(outline, frame)
        if area > 0.01 * boxes.area(picture):
            box = boxes.around(visible[:, 0])
            slip = rng.normal(0, 0.04, 4) * ([box[2] - box[0], box[3] - box[1]] * 2)
            box = boxes.intersection(boxes.rounded((box + slip).tolist()), picture)
            found.append(Furniture("sofa" if script.bed.is_sofa else "bed", box, 1 - 0.7 * rng.random() ** 2.5))
    if script.levels[-1] == FLOOR_LYING and rng.random() < 0.05:  # the body itself passes for a bed
        box = boxes.grown(box := boxes.around(last), rng.uniform(0, 0.2) * boxes.longest_side(box))
        found.append(Furniture("bed", boxes.intersection(box, picture), 0.3 + 0.6 * rng.random() ** 2))
    return tuple(found)


class _Clutter:
    """Shadows, pushed chairs and bedclothes add pixels. Clothes that match the room take some away."""

    def __init__(self, rng: Generator, pixels: np.ndarray, scales: np.ndarray, shape: tuple[int, ...]) -> None:
        self._feet, self._metre = pixels[:, ANKLES].mean(1) / GRID, scales[:, 8] / GRID
        self._shadow_m = rng.uniform(0.05, (0.45, 0.2)) if rng.random() < 0.4 else None
        self._added, self._kept = np.zeros(shape, np.uint8), np.ones(shape, np.uint8)
        self._from, self._swelling = len(pixels) - rng.integers(6, 10), rng.choice([0, 0, 1, 2])
        for mask, chance, value in [(self._added, 0.4, 1)] * 2 + [(self._kept, 0.25, 0)] * 2:
            if rng.random() < chance:
                middle = pixels[-1, rng.integers(14)] / GRID + rng.normal(0, 0.14, 2) * self._metre[-1]
                _blot(mask, middle, rng.uniform(0.04, 0.3, 2) * self._metre[-1], value)

    def rumple(self, bed: np.ndarray, body: np.ndarray, rng: Generator) -> None:
        near = masks.of_box(boxes.grown(boxes.around(body / GRID), rng.uniform(0.1, 0.6) * self._metre[-1]), bed.shape)
        self._added |= masks.widened(_patches(bed & near, rng), int(rng.integers(3)))

    def spoil(self, mask: np.ndarray, index: int) -> np.ndarray:
        if not masks.count(mask):
            return mask
        if self._shadow_m is not None:
            _blot(mask, self._feet[index], self._shadow_m * self._metre[index], 1)
        mask = masks.widened(mask, self._swelling) & self._kept
        return mask | self._added if index >= self._from else mask


def _blot(mask: np.ndarray, middle: np.ndarray, radii: np.ndarray, value: int) -> None:
    cv2.ellipse(mask, middle.astype(int).tolist(), radii.astype(int).tolist(), 0, 0, 360, value, -1)


def _patches(mask: np.ndarray, rng: Generator) -> np.ndarray:
    """A few pieces of the mask."""
    return mask & (cv2.resize(rng.random((9, 12)), mask.shape[::-1], interpolation=cv2.INTER_LINEAR) > 0.55)


def _straightened(pixels: np.ndarray, rng: Generator) -> np.ndarray:
    result, shoulders, ankles = pixels.copy(), pixels[SHOULDERS].mean(0), pixels[ANKLES].mean(0)
    result[HIPS] += rng.random() * (0.55 * shoulders + 0.45 * ankles - pixels[HIPS].mean(0))
    result[KNEES] += rng.uniform(0.5, 1) * ((result[HIPS] + pixels[ANKLES]) / 2 - pixels[KNEES])
    return result


def _nonsense(region: Region, rng: Generator) -> np.ndarray:
    """Some other pose, at some angle, squeezed into the person's pixels."""
    kind = [poses.standing, poses.seated, poses.crouching, poses.lying][rng.integers(4)]
    figure = joints(placed(kind(rng), 0, 0)[None])[0]
    view = VirtualCamera.aimed(figure[8], 3, 1.5, rng.uniform(0, 360), roll_deg=rng.normal(0, 70))
    flat = view.project(figure)[0]
    flat = (flat - flat.mean(0)) / (flat.std(0) + 1) * region.spread[:2] * rng.uniform(0.4, 1)
    return flat + region.centre + rng.normal(0, 0.25, 2) * region.spread[:2]


def _detected(pixels: np.ndarray, camera: VirtualCamera, hidden: np.ndarray, rng: Generator) -> np.ndarray:
    columns, rows = (pixels // GRID).astype(int).clip(0, np.array(hidden.shape[::-1]) - 1).T
    confidence = np.where(hidden[rows, columns], rng.uniform(0.01, 0.5, 18), 0.95)
    confidence[[2, 5, 8, 11]] = 0.95  # BlazePose is always sure of the trunk
    if rng.random() < 0.12:
        confidence[[10, 13] if rng.random() < 0.6 else [9, 10, 12, 13]] = 0.1
    keypoints = np.column_stack([pixels, confidence * camera.sees(pixels)])
    return keypoints[MIRRORED] if rng.random() < 0.05 else keypoints
