"""Turns BlazePose's two TFLite files into ONNX. It knows only the operators that those files use."""

from typing import Any

import numpy as np
import tflite
from tflite import ActivationFunctionType, BuiltinOperator, DimensionType, Padding, TensorType

from afoot_keypoints.blazepose.layout import ANCHORS, CROP_PX, DETECTOR_PX, HEAT_PX, LANDMARKS
from afoot_keypoints.graph import Graph

DTYPES = {TensorType.FLOAT32: "<f4", TensorType.FLOAT16: "<f2", TensorType.INT32: "<i4"}
INDEX_VECTORS = {1: tflite.Int32Vector, 2: tflite.Uint16Vector, 3: tflite.Uint8Vector}


def detector_to_onnx(data: bytes) -> bytes:
    graph = Graph(DETECTOR_PX, DETECTOR_PX)
    image = graph.op("Sub", graph.op("Mul", graph.image(), np.array(1 / 127.5)), np.array(1.0))
    boxes, scores = _Translation(data, graph, image).outputs
    return graph.serialise({"boxes": (boxes, [1, ANCHORS, 12]), "scores": (scores, [1, ANCHORS, 1])})


def landmarks_to_onnx(data: bytes) -> bytes:
    graph = Graph(CROP_PX, CROP_PX)
    image = graph.op("Mul", graph.image(), np.array(1 / 255))
    points, presence, _segmentation, heat, _metres = _Translation(data, graph, image).outputs
    heat = graph.op("Transpose", heat, perm=[0, 2, 3, 1])  # the runtimes work channels last, so this costs nothing
    return graph.serialise(
        {
            "points": (points, [1, 5 * LANDMARKS]),
            "presence": (presence, [1, 1]),
            "heat": (heat, [1, HEAT_PX, HEAT_PX, LANDMARKS]),
        }
    )


class _Translation:
    """Adds a TFLite network's operators to a graph, with pictures channels first."""

    def __init__(self, data: bytes, graph: Graph, image: str) -> None:
        self._model = tflite.Model.GetRootAs(data, 0)
        self._net = self._model.Subgraphs(0)
        self._graph = graph
        self._values: dict[int, Any] = {self._net.Inputs(0): image}
        self._pads: dict[int, list[int]] = {}
        for index in range(self._net.OperatorsLength()):
            operator = self._net.Operators(index)
            self._values[operator.Outputs(0)] = self._translate(operator)
        self.outputs: list[str] = [self._values[index] for index in self._net.OutputsAsNumpy()]

    def _translate(self, operator: Any) -> str | np.ndarray:
        op = self._graph.op
        inputs = [self._value(index) for index in operator.InputsAsNumpy()]
        shape = self._net.Tensors(operator.Outputs(0)).ShapeAsNumpy().tolist()
        match self._model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode():
            case BuiltinOperator.DEQUANTIZE | BuiltinOperator.DENSIFY:
                return inputs[0]
            case BuiltinOperator.PAD:  # always before a convolution, which can pad for free
                self._pads[operator.Outputs(0)] = inputs[1][1:3].T.ravel().tolist()
                return inputs[0]
            case BuiltinOperator.CONV_2D:
                return self._convolve(operator, tflite.Conv2DOptions, inputs[1].transpose(0, 3, 1, 2), 1)
            case BuiltinOperator.DEPTHWISE_CONV_2D:
                weights = inputs[1].transpose(3, 0, 1, 2)
                return self._convolve(operator, tflite.DepthwiseConv2DOptions, weights, len(weights))
            case BuiltinOperator.ADD:
                return self._activate(op("Add", *inputs), _read(tflite.AddOptions, operator.BuiltinOptions()))
            case BuiltinOperator.MAX_POOL_2D:
                return op("MaxPool", inputs[0], kernel_shape=[2, 2], strides=[2, 2])
            case BuiltinOperator.RESIZE_BILINEAR:
                return op("Resize", inputs[0], "", np.array([1.0, 1, 2, 2]), mode="linear")
            case BuiltinOperator.DEPTH_TO_SPACE:
                return op("DepthToSpace", inputs[0], blocksize=2)
            case BuiltinOperator.RESHAPE:
                return self._graph.reshape(op("Transpose", inputs[0], perm=[0, 2, 3, 1]), *shape)
            case BuiltinOperator.CONCATENATION:
                return op("Concat", *inputs, axis=1)
            case BuiltinOperator.LOGISTIC:
                return op("Sigmoid", inputs[0])
            case code:
                raise ValueError(f"TFLite operator {code} is not part of BlazePose")

    def _convolve(self, operator: Any, options_type: Any, weights: np.ndarray, groups: int) -> str:
        options = _read(options_type, operator.BuiltinOptions())
        source, _, bias = operator.InputsAsNumpy()
        stride, kernel = options.StrideH(), weights.shape[2]
        pads = self._pads.get(source, [0] * 4)
        if options.Padding() == Padding.SAME:
            total = max(kernel - stride, 0)
            pads = [total // 2] * 2 + [total - total // 2] * 2
        value = self._graph.op(
            "Conv", self._value(source), weights, self._value(bias), strides=[stride] * 2, pads=pads, group=groups
        )
        return self._activate(value, options)

    def _activate(self, value: str, options: Any) -> str:
        match options.FusedActivationFunction():
            case ActivationFunctionType.RELU6:
                return self._graph.op("Clip", value, np.array(0.0), np.array(6.0))
            case ActivationFunctionType.RELU:
                return self._graph.op("Relu", value)
            case _:
                return value

    def _value(self, index: int) -> Any:
        if index in self._values:
            return self._values[index]
        tensor = self._net.Tensors(index)
        numbers = self._model.Buffers(tensor.Buffer()).DataAsNumpy().view(DTYPES[tensor.Type()])
        return (_densify(numbers, tensor) if tensor.Sparsity() else numbers).reshape(tensor.ShapeAsNumpy())


def _densify(numbers: np.ndarray, tensor: Any) -> np.ndarray:
    """Expand weights stored as compressed rows: the last dimension is the sparse one."""
    shape = tensor.ShapeAsNumpy()
    last = tensor.Sparsity().DimMetadata(len(shape) - 1)
    assert last.Format() == DimensionType.SPARSE_CSR
    row_starts = _read(INDEX_VECTORS[last.ArraySegmentsType()], last.ArraySegments()).ValuesAsNumpy()
    columns = _read(INDEX_VECTORS[last.ArrayIndicesType()], last.ArrayIndices()).ValuesAsNumpy()
    dense = np.zeros((len(row_starts) - 1, shape[-1]), numbers.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(row_starts)), columns] = numbers
    return dense


def _read(kind: Any, table: Any) -> Any:
    value = kind()
    value.Init(table.Bytes, table.Pos)
    return value
