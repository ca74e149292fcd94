"""BlazePose's heat-map network with some branches cut, as a torch module that can be trained and written back."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import NodeProto, helper, numpy_helper
from torch.nn import functional

from afoot_keypoints.blazepose.layout import CELL_PX
from afoot_keypoints.graph import Graph, leading_to

OPERATORS: dict[str, Callable[..., torch.Tensor]] = {
    "Add": torch.add,
    "Cast": lambda x, to: x.float(),
    "Clip": lambda x, low, high: functional.hardtanh(x, float(low), float(high)),
    "Identity": lambda x: x,
    "Mul": lambda x, factor: x * float(factor),
    "Relu": torch.relu,
    "Resize": lambda x, _, scales, mode: functional.interpolate(x, scale_factor=2, mode="bilinear"),
    "Transpose": lambda x, perm: x.permute(perm),
}


class Pruned(torch.nn.Module):
    def __init__(self, whole: onnx.ModelProto, cut: Collection[int], maps: Sequence[int], images: torch.Tensor) -> None:
        """`cut` counts among the additions, which lose their first branch. `images` show each layer's usual output."""
        super().__init__()
        makers = {node.output[0]: node for node in whole.graph.node}
        head = makers[makers[makers["heat"].input[0]].input[0]]
        self._constants = {each.name: numpy_helper.to_array(each) for each in whole.graph.initializer}
        self._constants |= {name: self._constants[name][list(maps)] for name in head.input[1:]}
        self._maps, self._nodes = len(maps), leading_to(head.output, whole.graph.node)
        self.layers = torch.nn.ModuleDict()
        for node in (node for node in self._nodes if node.op_type == "Conv"):
            weight, bias = (torch.tensor(self._constants[name]) for name in node.input[1:])
            self.layers[node.output[0]] = _Convolution(weight, bias, **_attributes(node))
        with torch.no_grad():
            self(images)
        for index, node in enumerate([node for node in whole.graph.node if node.op_type == "Add"]):
            if index in cut:
                node.op_type = "Identity"
                del node.input[0]
        self._nodes = leading_to(head.output, whole.graph.node)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        """From n x rows x columns x RGB to logits of n x maps x rows x columns."""
        values: dict[str, Any] = {**self._constants, "image": images}
        with torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
            for node in self._nodes:
                name, inputs = node.output[0], [values.get(each) for each in node.input]
                if name in self.layers:
                    values[name] = self.layers[name](inputs[0])
                else:
                    values[name] = OPERATORS[node.op_type](*inputs, **_attributes(node))
        return values[name].float()

    def to_onnx(self, side_px: int) -> bytes:
        """With weights of 16 bits."""
        graph, values = Graph(side_px, side_px), dict[str, Any](self._constants, image="image")
        for node in self._nodes:
            inputs = [values.get(name, "") for name in node.input]
            if node.op_type == "Conv":
                layer: Any = self.layers[node.output[0]]
                weight, bias = layer.folded()
                inputs[1:] = graph.halved(weight), bias
            values[node.output[0]] = last = graph.op(node.op_type, *inputs, **_attributes(node))
        heat, cells = graph.op("Transpose", last, perm=[0, 2, 3, 1]), side_px // CELL_PX
        return graph.serialise({"heat": (heat, [1, cells, cells, self._maps])})


class _Convolution(torch.nn.Module):
    """With the batch norm that was folded into it put back: without one, its numbers are too uneven to train.

    Its first call notes the mean and spread of its output, which it then keeps whatever is cut before it.
    """

    def __init__(
        self, weight: torch.Tensor, bias: torch.Tensor, strides: list[int], pads: list[int], group: int
    ) -> None:
        super().__init__()
        self._shape = {"stride": strides[0], "padding": pads[0], "groups": group}
        self._extra = pads[2] - pads[0]
        self._rows = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-6)
        # Depthwise filters stay as they are: on a CPU their gradients would take three quarters of the time.
        self.weight = torch.nn.Parameter(weight / self._rows[:, None, None, None], requires_grad=group == 1)
        self.gain, self.offset = (torch.nn.Parameter(torch.zeros(len(bias))) for _ in range(2))
        self._bias, self._mean, self._variance = bias, torch.zeros(len(bias)), torch.zeros(len(bias))
        self._usual: tuple[torch.Tensor, torch.Tensor] | None = None

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = functional.pad(x, [0, self._extra] * 2) if self._extra else x
        y = functional.conv2d(x, self.weight, **self._shape)  # type: ignore[call-overload]
        if not self._usual:
            self._variance, self._mean = torch.var_mean(y.float(), (0, 2, 3))
            self._usual = self._rows * (self._variance + 1e-5).sqrt(), self._rows * self._mean + self._bias
        return functional.batch_norm(y, self._mean, self._variance, *self._affine(), training=True, momentum=0.03)

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        gain, offset = self._affine()
        gain = gain / (self._variance + 1e-5).sqrt()
        return (self.weight * gain[:, None, None, None]).detach().numpy(), (offset - gain * self._mean).detach().numpy()

    def _affine(self) -> tuple[torch.Tensor, torch.Tensor]:
        assert self._usual
        spread, mean = self._usual
        return spread * (1 + 0.3 * self.gain), mean + 0.3 * spread * self.offset


def _attributes(node: NodeProto) -> dict[str, Any]:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}
