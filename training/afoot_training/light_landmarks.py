"""Distils the light landmark network: BlazePose's early layers, at half its size, taught by the whole network."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from numpy.random import Generator
from onnx import TensorProto, helper, numpy_helper
from torch.nn import functional

from afoot_capture.inputs import open_input, worth_analysing
from afoot_keypoints.backend import Sighting
from afoot_keypoints.blazepose.layout import CELL_PX, LIGHT_PX, LIGHT_ZOOM
from afoot_keypoints.blazepose.networks import COCO_JOINTS, BlazePose, brightened
from afoot_keypoints.core import KeypointsCore
from afoot_keypoints.crop import Crop
from afoot_keypoints.graph import Graph
from afoot_keypoints.models.catalogue import LANDMARKS
from afoot_proto.observations import Frame
from afoot_proto.skeleton import MIRRORED
from afoot_training.labels import Clip

log = logging.getLogger(__name__)

# Counted among the network's additions, those whose first branch is cut: three residual blocks, and the coarsest stage.
PRUNED = (0, 3, 5, 9)
KEPT_PX = round(LIGHT_PX / LIGHT_ZOOM)
MIN_SHARPNESS = 0.45
PER_CLIP = 120
BATCH, RATE = 24, 0.02  # of each layer's own typical weight

Example = tuple[np.ndarray, np.ndarray]  # a crop, and 18 x (x, y, visibility) in it


def train(clips: Sequence[Clip], steps: int, seed: int = 0) -> bytes:
    rng = np.random.default_rng(seed)
    examples = [example for clip in clips for example in _examples(clip, rng)]
    log.info("Distilling from %d crops", len(examples))
    return fit(examples, steps, rng)


def fit(examples: Sequence[Example], steps: int, rng: Generator) -> bytes:
    student = _Student(onnx.load(LANDMARKS.path))
    rates = [RATE * max(float(each.detach().square().mean().sqrt()), 0.02) for each in student.weights.values()]
    optimiser = torch.optim.Adam([{"params": [each]} for each in student.weights.values()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, total_steps=steps, pct_start=0.05)
    for step in range(steps):
        images, joints = zip(
            *(_varied(*examples[i], rng) for i in rng.integers(len(examples), size=BATCH)), strict=True
        )
        optimiser.zero_grad()
        loss = _loss(student(torch.as_tensor(np.array(images))), torch.as_tensor(np.array(joints, np.float32)))
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(student.weights.values(), 1)
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            log.info("Step %d of %d: loss %.3f", step, steps, loss.item())
    return student.to_onnx()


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


def _varied(image: np.ndarray, joints: np.ndarray, rng: Generator) -> Example:
    """The clips show few people, so they get other colours, lights and cameras."""
    x, y = KEPT_PX / 2 + rng.normal(size=2) * 4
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
    weights = logits.sigmoid() * (squares < 12)
    off = sum(((weights * each).sum((2, 3)) / (weights.sum((2, 3)) + 1e-4)).abs() for each in (across, down))
    return (sure * (0.1 * crossed + off)).mean()


class _Student:
    def __init__(self, teacher: onnx.ModelProto) -> None:
        makers = {node.output[0]: node for node in teacher.graph.node}
        for index, node in enumerate([node for node in teacher.graph.node if node.op_type == "Add"]):
            if index in PRUNED:
                node.op_type = "Identity"
                del node.input[0]
        self._head = makers[makers[makers["heat"].input[0]].input[0]]
        needed = set(_ancestors(self._head, makers))
        self._nodes = [node for node in teacher.graph.node if node.output[0] in needed]
        self._constants = {each.name: numpy_helper.to_array(each) for each in teacher.graph.initializer}
        for name in self._head.input[1:]:
            self._constants[name] = self._constants[name][COCO_JOINTS]
        learnt = [name for node in self._nodes if node.op_type == "Conv" for name in node.input[1:]]
        self.weights = {name: torch.tensor(self._constants[name], requires_grad=True) for name in learnt}

    def __call__(self, images: torch.Tensor) -> torch.Tensor:
        values: dict[str, Any] = {**self._constants, **self.weights, "image": images, "": None}
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            for node in self._nodes:
                values[node.output[0]] = OPERATORS[node.op_type](*map(values.get, node.input), **_attributes(node))
        return values[self._head.output[0]].float()

    def to_onnx(self) -> bytes:
        """With weights of 16 bits."""
        graph = Graph(LIGHT_PX, LIGHT_PX)
        values: dict[str, Any] = {**self._constants, "image": "image", "": ""}
        for name, weight in self.weights.items():
            values[name] = graph.op("Cast", weight.detach().numpy().astype(np.float16), to=TensorProto.FLOAT)
        for node in self._nodes:
            values[node.output[0]] = graph.op(node.op_type, *(values[name] for name in node.input), **_attributes(node))
        heat, cells = graph.op("Transpose", values[self._head.output[0]], perm=[0, 2, 3, 1]), LIGHT_PX // CELL_PX
        return graph.serialise({"heat": (heat, [1, cells, cells, len(COCO_JOINTS)])})


def _ancestors(node: onnx.NodeProto, makers: dict[str, onnx.NodeProto]) -> Iterator[str]:
    yield node.output[0]
    for name in node.input:
        if maker := makers.pop(name, None):
            yield from _ancestors(maker, makers)


def _attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}


def _convolve(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor, strides: Any, pads: Any, group: int) -> Any:
    if pads[0] == pads[2]:
        return functional.conv2d(x, weight, bias, strides, pads[0], groups=group)
    return functional.conv2d(functional.pad(x, [pads[0], pads[2]] * 2), weight, bias, strides, groups=group)


OPERATORS: dict[str, Callable[..., torch.Tensor]] = {
    "Add": torch.add,
    "Cast": lambda x, to: x.float(),
    "Clip": lambda x, low, high: functional.hardtanh(x, float(low), float(high)),
    "Conv": _convolve,
    "Identity": lambda x: x,
    "Mul": lambda x, factor: x * float(factor),
    "Relu": torch.relu,
    "Resize": lambda x, _, scales, mode: functional.interpolate(x, scale_factor=2, mode="bilinear"),
    "Transpose": lambda x, perm: x.permute(perm),
}
