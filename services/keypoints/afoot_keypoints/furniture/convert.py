"""Builds DETR (ResNet-50) as an ONNX graph from its published weights, so that no torch is needed."""

import numpy as np
from safetensors.numpy import load

from afoot_keypoints.furniture.layout import CLASSES, HEIGHT_PX, QUERIES, WIDTH_PX
from afoot_keypoints.graph import Graph

BLOCKS_PER_STAGE = (3, 4, 6, 3)
STRIDE = 32
LAYERS = 6
WIDTH = 256
HEADS = 8
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406]).reshape(1, 3, 1, 1)
IMAGENET_STD = np.array([0.229, 0.224, 0.225]).reshape(1, 3, 1, 1)
BACKBONE = "model.backbone.conv_encoder.model"


def detr_to_onnx(data: bytes) -> bytes:
    return _Detr(load(data)).serialise()


class _Detr:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self._weights = weights
        self._graph = Graph(HEIGHT_PX, WIDTH_PX)
        self._op = self._graph.op

    def serialise(self) -> bytes:
        op = self._op
        image = op("Mul", op("Sub", self._graph.image(), 255 * IMAGENET_MEAN), 1 / (255 * IMAGENET_STD))
        features = op("Conv", self._backbone(image), *self._pair("model.input_projection"))
        objects = self._transform(op("Transpose", self._graph.reshape(features, WIDTH, -1), perm=[1, 0]))
        scores = op("Softmax", self._linear(objects, "class_labels_classifier"), axis=-1)
        for layer in range(2):
            objects = op("Relu", self._linear(objects, f"bbox_predictor.layers.{layer}"))
        boxes = op("Sigmoid", self._linear(objects, "bbox_predictor.layers.2"))
        return self._graph.serialise({"scores": (scores, [QUERIES, CLASSES]), "boxes": (boxes, [QUERIES, 4])})

    def _backbone(self, x: str) -> str:
        op = self._op
        x = op("Relu", self._convolve(x, f"{BACKBONE}.conv1", f"{BACKBONE}.bn1", 2))
        x = op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, blocks in enumerate(BLOCKS_PER_STAGE, 1):
            for block in range(blocks):
                name = f"{BACKBONE}.layer{stage}.{block}"
                stride = 2 if block == 0 and stage > 1 else 1
                y = op("Relu", self._convolve(x, f"{name}.conv1", f"{name}.bn1", 1))
                y = op("Relu", self._convolve(y, f"{name}.conv2", f"{name}.bn2", stride))
                y = self._convolve(y, f"{name}.conv3", f"{name}.bn3", 1)
                if block == 0:
                    x = self._convolve(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
                x = op("Relu", op("Add", x, y))
        return x

    def _convolve(self, x: str, convolution: str, batch_norm: str, stride: int) -> str:
        gain, offset = self._pair(batch_norm)
        gain = gain / np.sqrt(self._weights[f"{batch_norm}.running_var"] + 1e-5)
        kernel = self._weights[f"{convolution}.weight"] * gain[:, None, None, None]
        bias = offset - gain * self._weights[f"{batch_norm}.running_mean"]
        return self._op("Conv", x, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)

    def _transform(self, cells: str) -> str:
        op = self._op
        places = _positions(HEIGHT_PX // STRIDE, WIDTH_PX // STRIDE)
        for layer in range(LAYERS):
            name = f"model.encoder.layers.{layer}"
            placed = op("Add", cells, places)
            cells = self._feed(self._attend(cells, placed, placed, cells, f"{name}.self_attn"), name)
        placed = op("Add", cells, places)
        queries = self._weights["model.query_position_embeddings.weight"]
        objects = op("Identity", np.zeros_like(queries))
        for layer in range(LAYERS):
            name = f"model.decoder.layers.{layer}"
            asking = op("Add", objects, queries)
            objects = self._attend(objects, asking, asking, objects, f"{name}.self_attn")
            objects = self._attend(objects, op("Add", objects, queries), placed, cells, f"{name}.encoder_attn")
            objects = self._feed(objects, name)
        return self._normalise(objects, "model.decoder.layernorm")

    def _attend(self, x: str, query: str, key: str, value: str, name: str) -> str:
        op, reshape = self._op, self._graph.reshape

        def heads(source: str, part: str, order: list[int]) -> str:
            projected = self._linear(source, f"{name}.{part}_proj")
            return op("Transpose", reshape(projected, -1, HEADS, WIDTH // HEADS), perm=order)

        match = op("MatMul", heads(query, "q", [1, 0, 2]), heads(key, "k", [1, 2, 0]))
        shares = op("Softmax", op("Mul", match, np.array((WIDTH // HEADS) ** -0.5)), axis=-1)
        mixed = op("Transpose", op("MatMul", shares, heads(value, "v", [1, 0, 2])), perm=[1, 0, 2])
        update = self._linear(reshape(mixed, -1, WIDTH), f"{name}.out_proj")
        return self._normalise(op("Add", x, update), f"{name}_layer_norm")

    def _feed(self, x: str, name: str) -> str:
        update = self._linear(self._op("Relu", self._linear(x, f"{name}.fc1")), f"{name}.fc2")
        return self._normalise(self._op("Add", x, update), f"{name}.final_layer_norm")

    def _linear(self, x: str, name: str) -> str:
        return self._op("Gemm", x, *self._pair(name), transB=1)

    def _normalise(self, x: str, name: str) -> str:
        return self._op("LayerNormalization", x, *self._pair(name))

    def _pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


def _positions(rows: int, columns: int) -> np.ndarray:
    """DETR's sine code for each cell of the feature map: (rows x columns, WIDTH)."""
    index = np.arange(WIDTH // 2)
    periods = 10000 ** (2 * (index // 2) / len(index))
    turns = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns)
    angles = 2 * np.pi * turns[..., None] / periods
    return np.where(index % 2, np.cos(angles), np.sin(angles)).reshape(-1, WIDTH)
