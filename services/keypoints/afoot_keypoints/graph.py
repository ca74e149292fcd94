"""A small helper for writing ONNX graphs node by node."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, checker, helper, numpy_helper

OPSET = 17
IR_VERSION = 8


def leading_to(outputs: Iterable[str], nodes: Sequence[NodeProto]) -> list[NodeProto]:
    needed, kept = set(outputs), []
    for node in reversed(nodes):
        if node.output[0] in needed:
            needed.update(node.input)
            kept.append(node)
    return kept[::-1]


class Graph:
    """A network whose one input, `image`, is 1 x height x width x 3 bytes of RGB; if planar, n x 3 x those, floats."""

    def __init__(self, height: int | str, width: int | str, planar: bool = False) -> None:
        shape: list[int | str] = ["n", 3, height, width] if planar else [1, height, width, 3]
        self._input = helper.make_tensor_value_info("image", TensorProto.FLOAT if planar else TensorProto.UINT8, shape)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def image(self) -> str:
        """The input as floats from 0 to 255, channels first."""
        return self.op("Transpose", self.op("Cast", "image", to=TensorProto.FLOAT), perm=[0, 3, 1, 2])

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add a node and return the name of its output. Arrays among the inputs become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def halved(self, array: np.ndarray) -> str:
        """A constant that is stored in 16 bits."""
        return self.op("Cast", self._constant(array, "f2"), to=TensorProto.FLOAT)

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, np.array(shape, np.int64))

    def serialise(self, outputs: Mapping[str, tuple[str, Sequence[int | str]]]) -> bytes:
        """The model with these outputs (name: value and shape), without the nodes that they don't need."""
        nodes = self._nodes + [helper.make_node("Identity", [value], [name]) for name, (value, _) in outputs.items()]
        kept = leading_to(outputs, nodes)
        needed = {name for node in kept for name in node.input}
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, out[1]) for name, out in outputs.items()]
        constants = [constant for constant in self._constants if constant.name in needed]
        graph = helper.make_graph(kept, "afoot", [self._input], results, constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
        checker.check_model(model)
        return model.SerializeToString()

    def _constant(self, array: np.ndarray, floats: str = "f4") -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(
            numpy_helper.from_array(array.astype(floats) if array.dtype.kind == "f" else array, name)
        )
        return name
