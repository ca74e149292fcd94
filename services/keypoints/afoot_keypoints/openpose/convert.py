"""Turns a prototxt and its caffemodel into ONNX."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from afoot_keypoints.graph import Graph
from afoot_keypoints.openpose.caffe import WINDOW, read_caffemodel, read_prototxt
from afoot_keypoints.openpose.layout import BY_CHANNELS, KNOWN, STRIDE, Layout
from afoot_runtime.errors import AfootError


@dataclass(frozen=True)
class Blob:
    value: str  # in the graph
    channels: int
    stride: int


def caffe_to_onnx(prototxt: Path, caffemodel: Path) -> tuple[Layout, bytes]:
    """The result takes n x 3 x rows x columns, BGR from 0 to 255, and gives the maps."""
    net = read_prototxt(prototxt)
    inputs = [*net.input, *(top for layer in net.layer if layer.type == "Input" for top in layer.top)]
    layers = [layer for layer in net.layer if layer.type != "Input"]
    if len(inputs) != 1 or not layers:
        raise AfootError(f"{prototxt}: not an OpenPose network, which has one input and many layers")
    builder = _Builder(prototxt, caffemodel, inputs[0])
    *_, output = map(builder.add, layers)
    if output.channels not in BY_CHANNELS or output.stride != STRIDE:
        gives = f"{output.channels} maps at 1/{output.stride} size, where at 1/{STRIDE} {KNOWN}"
        raise AfootError(f"{prototxt}: cut off, or another network: it gives {gives}")
    shape: list[int | str] = ["n", output.channels, "rows", "columns"]
    return BY_CHANNELS[output.channels], builder.graph.serialise({"maps": (output.value, shape)})


class _Builder:
    def __init__(self, prototxt: Path, caffemodel: Path, image: str) -> None:
        self._prototxt, self._caffemodel, self._weights = prototxt, caffemodel, read_caffemodel(caffemodel)
        self.graph = graph = Graph("height", "width", planar=True)
        centred = graph.op("Sub", graph.op("Mul", "image", np.array(1 / 256)), np.array(0.5))  # as OpenPose does
        self._blobs = {image: Blob(centred, 3, 1)}
        self._names: set[str] = set()

    def add(self, layer: Any) -> Blob:
        kinds = {
            "Convolution": self._convolution,
            "ReLU": self._relu,
            "PReLU": self._prelu,
            "Pooling": self._pooling,
            "Concat": self._concat,
        }
        self._need(layer, layer.type in kinds, f"is a {layer.type[:40]!r}, which OpenPose's body networks do not have")
        self._need(layer, layer.name not in self._names, "comes twice")
        self._names.add(layer.name)
        one_each = len(layer.top) == 1 and (len(layer.bottom) == 1 or (layer.type == "Concat" and layer.bottom))
        self._need(layer, one_each and all(name in self._blobs for name in layer.bottom), "is wrongly connected")
        self._blobs[layer.top[0]] = kinds[layer.type](layer, *(self._blobs[name] for name in layer.bottom))
        return self._blobs[layer.top[0]]

    def _convolution(self, layer: Any, *inputs: Blob) -> Blob:
        (blob,), given = inputs, layer.convolution_param
        side = given.kernel_size[0] if len(given.kernel_size) == 1 else 0
        plain = {given.group or 1, *given.stride, *given.dilation} == {1} and not any(map(given.HasField, WINDOW))
        keeps_size = side % 2 == 1 and set(given.pad or [0]) == {side // 2}
        self._need(layer, plain and keeps_size and given.num_output, "is not a plain convolution that keeps the size")
        kernel, bias = self._numbers(layer, (given.num_output, blob.channels, side, side), (given.num_output,))
        value = self.graph.op("Conv", blob.value, kernel, bias, kernel_shape=[side] * 2, pads=[side // 2] * 4)
        return Blob(value, given.num_output, blob.stride)

    def _relu(self, layer: Any, *inputs: Blob) -> Blob:
        self._need(layer, layer.relu_param.negative_slope == 0, "is not a plain ReLU")
        return replace(inputs[0], value=self.graph.op("Relu", inputs[0].value))

    def _prelu(self, layer: Any, *inputs: Blob) -> Blob:
        (slopes,) = self._numbers(layer, (inputs[0].channels,))
        return replace(inputs[0], value=self.graph.op("PRelu", inputs[0].value, slopes.reshape(-1, 1, 1)))

    def _pooling(self, layer: Any, *inputs: Blob) -> Blob:
        (blob,), given = inputs, layer.pooling_param
        halves = (given.pool, given.kernel_size, given.stride, given.pad) == (0, 2, 2, 0) and blob.stride < STRIDE
        self._need(layer, halves and not any(map(given.HasField, WINDOW)), "is not one of three 2 x 2 maximums")
        value = self.graph.op("MaxPool", blob.value, kernel_shape=[2, 2], strides=[2, 2])
        return Blob(value, blob.channels, 2 * blob.stride)

    def _concat(self, layer: Any, *inputs: Blob) -> Blob:
        axes = {axis for _, axis in layer.concat_param.ListFields()}
        self._need(layer, axes <= {1} and len({blob.stride for blob in inputs}) == 1, "does not join maps of one size")
        value = self.graph.op("Concat", *(blob.value for blob in inputs), axis=1)
        return Blob(value, sum(blob.channels for blob in inputs), inputs[0].stride)

    def _numbers(self, layer: Any, *shapes: tuple[int, ...]) -> list[np.ndarray]:
        blobs, name = self._weights.get(layer.name.encode(), ()), repr(layer.name[:40])
        fits = len(blobs) == len(shapes) and all(
            len(blob.data) == 4 * math.prod(shape) and tuple(blob.shape.dim) in (shape, ())  # old files state none
            for blob, shape in zip(blobs, shapes, strict=True)
        )
        if not fits:
            problem = f"the weights of {name} have the wrong shape" if blobs else f"it has no weights for {name}"
            raise AfootError(f"{self._caffemodel}: cut off, or not the weights of {self._prototxt.name}: {problem}")
        arrays = [np.frombuffer(blob.data, "<f4").reshape(shape) for blob, shape in zip(blobs, shapes, strict=True)]
        if not all(np.abs(array).max() <= np.finfo(np.float16).max for array in arrays):
            raise AfootError(f"{self._caffemodel}: damaged: the weights of {name} are out of range")
        return arrays

    def _need(self, layer: Any, holds: object, otherwise: str) -> None:
        if not holds:
            raise AfootError(f"{self._prototxt}: the layer {layer.name[:40]!r} {otherwise}")
