"""Distils the light landmark network: BlazePose's early layers, at half its size, taught by the whole network."""

import logging
from collections.abc import Sequence

import cv2
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch.nn import functional

from afoot_capture.inputs import open_input, worth_analysing
from afoot_keypoints.backend import Sighting
from afoot_keypoints.blazepose.heat import brightened
from afoot_keypoints.blazepose.layout import CELL_PX, LIGHT_PX, LIGHT_ZOOM
from afoot_keypoints.blazepose.networks import COCO_JOINTS, BlazePose
from afoot_keypoints.core import KeypointsCore
from afoot_keypoints.crop import Crop
from afoot_keypoints.models.catalogue import LANDMARKS
from afoot_proto.observations import Frame
from afoot_proto.skeleton import MIRRORED
from afoot_training.labels import Clip
from afoot_training.pruning import Pruned

log = logging.getLogger(__name__)

# Counted among the network's additions, those whose first branch is cut: two residual blocks, and the coarsest stage.
PRUNED = (3, 5, 9)
KEPT_PX = round(LIGHT_PX / LIGHT_ZOOM)
MIN_SHARPNESS = 0.45
PER_CLIP = 120
STEPS, BATCH, RATE = 5000, 24, 0.02

Example = tuple[np.ndarray, np.ndarray]  # a crop, and 18 x (x, y, visibility) in it


def may_learn_from(clip: Clip) -> bool:
    """The other clips are for evaluation only, or are kept for measuring this network."""
    name = clip.path.stem
    return name.startswith(("le2i", "upfall", "mpfdd", "misc-people-come-and-go")) and name != "mpfdd-f0-adl-1"


def train(clips: Sequence[Clip], steps: int = STEPS) -> bytes:
    rng = np.random.default_rng(0)
    examples = [example for clip in clips for example in _examples(clip, rng)]
    log.info("Distilling from %d crops", len(examples))
    return fit(examples, steps, rng)


def fit(examples: Sequence[Example], steps: int, rng: Generator) -> bytes:
    torch.set_flush_denormal(True)
    torch.manual_seed(rng.integers(1 << 31))
    student = Pruned(onnx.load(LANDMARKS.path), PRUNED, COCO_JOINTS, _batch(examples, 4 * BATCH, rng)[0])
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.05)
    for step in range(steps):
        images, joints = _batch(examples, BATCH, rng)
        optimiser.zero_grad()
        (loss := _loss(student(images), joints)).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1)
        optimiser.step()
        schedule.step()
        if step % (1 + steps // 10) == 0:
            log.info("Step %d of %d: loss %.3f", step, steps, loss.item())
    return student.to_onnx(LIGHT_PX)


def _batch(examples: Sequence[Example], count: int, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    images, joints = zip(*(_varied(examples[i], rng) for i in rng.integers(len(examples), size=count)), strict=True)
    return torch.as_tensor(np.array(images)), torch.as_tensor(np.array(joints, np.float32))


class _Teacher(BlazePose):
    def __init__(self) -> None:
        super().__init__()
        self.seen: list[Example] = []

    def look(self, image: np.ndarray, crop: Crop) -> Sighting:
        sighting = super().look(image, crop)
        if sighting.sharpness > MIN_SHARPNESS and sighting.presence > 0.9:
            joints = np.column_stack([crop.from_picture(sighting.joints[:, :2], KEPT_PX), sighting.joints[:, 2]])
            self.seen.append((brightened(crop.cut(image, KEPT_PX, cv2.BORDER_REPLICATE)), joints))
        return sighting


def _examples(clip: Clip, rng: Generator) -> list[Example]:
    core = KeypointsCore(teacher := _Teacher(), None)
    for frame in worth_analysing(open_input(clip.path)[0], ""):
        assert isinstance(frame, Frame)
        core(frame)
    return [teacher.seen[index] for index in rng.permutation(len(teacher.seen))[:PER_CLIP]]


def _varied(example: Example, rng: Generator) -> Example:
    """The clips show few people, so they get other colours, lights and cameras."""
    (image, joints), (x, y) = example, KEPT_PX / 2 + rng.normal(size=2) * 4
    crop = Crop(x, y, LIGHT_PX * rng.lognormal(0, 0.1), rng.normal(0, 0.15))
    image = crop.cut(image, LIGHT_PX, cv2.BORDER_REPLICATE)
    joints = np.column_stack([crop.from_picture(joints[:, :2], LIGHT_PX), joints[:, 2]])
    if rng.random() < 0.5:
        image, joints = cv2.flip(image, 1), joints[MIRRORED] * (-1, 1, 1) + (LIGHT_PX - 1, 0, 0)
    mix = np.eye(3)[rng.permutation(3) if rng.random() < 0.5 else np.arange(3)]
    mix = (mix + (rng.uniform(-0.6, 0.6) if rng.random() < 0.8 else 1) * (1 / 3 - mix)) * rng.lognormal(0, 0.08, (3, 1))
    curve = (np.arange(256) / 255) ** rng.lognormal(0, 0.35) * rng.uniform(0.6, 1.2)
    curve = 1 - curve if rng.random() < 0.12 else curve  # light clothes against a dark room
    image = cv2.LUT(cv2.transform(image, mix), (255 * curve).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.25:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.1))
    noise = rng.integers(-8, 9, (LIGHT_PX, LIGHT_PX, 1), np.int8) * np.float32(rng.random() ** 3)
    return (image + noise).clip(0, 255), joints


def _loss(logits: torch.Tensor, joints: torch.Tensor) -> torch.Tensor:
    """A peak at each joint in plain view, whose middle is the joint."""
    cells = torch.arange(logits.shape[-1])
    across, down = cells - joints[..., 0, None, None] / CELL_PX, cells[:, None] - joints[..., 1, None, None] / CELL_PX
    squares, sure = across**2 + down**2, joints[..., 2] * (joints[..., 2] > 0.5)
    crossed = functional.binary_cross_entropy_with_logits(logits, torch.exp(-squares / 2), reduction="none").sum((2, 3))
    moved = 1.2 * torch.randn(2, *joints.shape[:2], 1, 1)  # the search is around where the joint last was
    weights = logits.sigmoid() * (torch.maximum((across - moved[0]).abs(), (down - moved[1]).abs()) < 3.5)
    off = sum(((weights * each).sum((2, 3)) / (weights.sum((2, 3)) + 1e-4)).abs() for each in (across, down))
    return (sure * (0.1 * crossed + off)).mean()
