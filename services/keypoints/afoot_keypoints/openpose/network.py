"""Runs an OpenPose network on pictures of any size, many at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from afoot_keypoints.openpose.decode import decode
from afoot_keypoints.openpose.layout import BODY_25, BY_CHANNELS, KNOWN, STRIDE
from afoot_proto.skeleton import from_body25
from afoot_runtime import cuda
from afoot_runtime.errors import AfootError
from afoot_runtime.inference import first_line, onnx_session


class PoseNetwork:
    """`gpu` is a CUDA device's number, or none for the CPU. `half` holds on a GPU only."""

    def __init__(
        self, path: Path, size: tuple[int, int], gpu: int | None = None, half: bool = True, threads: int = 1
    ) -> None:
        self._path, (self._width, self._height) = path, size
        self._gpu, self._half = gpu, half and gpu is not None
        self._on_cpu = onnx_session(path, threads) if gpu is None else None
        self._on_gpu: dict[int, Any] = {}
        self.warm_up(1)

    def warm_up(self, batch: int) -> None:
        """Meet any failure, and a GPU's slow first run, now and not while watching."""
        for count in (1 << power for power in range(batch.bit_length())):
            if count == 1 or self._gpu is not None:
                self.maps(np.zeros((count, 3, self._height, self._width), np.float32))

    def __call__(self, images: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each RGB picture, people x 18 x (x, y, peak) in its own pixels."""
        inputs = np.zeros((len(images), 3, self._height, self._width), np.float32)
        scales = [self._fit(image, planes) for image, planes in zip(images, inputs, strict=True)]
        found = []
        for maps, scale in zip(self.maps(inputs), scales, strict=True):
            people = decode(maps, layout := BY_CHANNELS[len(maps)])
            found.append((from_body25(people) if layout is BODY_25 else people) * (*scale, 1))
        return found

    def maps(self, inputs: np.ndarray) -> list[np.ndarray]:
        """From n x 3 x rows x columns, BGR from 0 to 255. A batch runs in powers of two: 7 as 4, 2 and 1."""
        maps: list[np.ndarray] = []
        while left := len(inputs) - len(maps):
            maps += list(self._run(inputs[len(maps) :][: 1 << (left.bit_length() - 1)]))
        return maps

    def _fit(self, image: np.ndarray, planes: np.ndarray) -> tuple[float, float]:
        """Fit it top left on black, as OpenPose does: at one size, all cameras share a batch. Returns the way back."""
        rows, columns = image.shape[:2]
        scale = min(self._width / columns, self._height / rows)
        width, height = max(1, round(columns * scale)), max(1, round(rows * scale))
        small = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if scale < 0.75 else cv2.INTER_LINEAR)
        planes[::-1, :height, :width] = small.transpose(2, 0, 1)
        return columns / width, rows / height

    def _run(self, inputs: np.ndarray) -> np.ndarray:
        session = self._session(inputs.shape)
        try:
            maps = np.asarray(session.run(None, {session.get_inputs()[0].name: inputs})[0], np.float32)
        except Exception as error:  # its errors share no narrower base class
            where = "the CPU" if self._gpu is None else f"GPU {self._gpu}"
            size = f"{len(inputs)} x 3 x {self._height} x {self._width}"
            raise AfootError(f"{self._path}: running it on {where} at {size} failed: {first_line(error)}") from None
        cells = self._height // STRIDE, self._width // STRIDE
        if maps.shape not in ((len(inputs), channels, *cells) for channels in BY_CHANNELS):
            gives = f"it gives {maps.shape}, where at 1/{STRIDE} size {KNOWN} maps"
            raise AfootError(f"{self._path}: not an OpenPose network: {gives}")
        if not np.isfinite(maps).all():  # it would pass for an empty room
            advice = "set 'half: false' under 'keypoints'" if self._half else "import it again"
            raise AfootError(f"{self._path}: the network's numbers overflow; {advice}")
        return maps

    def _session(self, shape: tuple[int, ...]) -> Any:
        if self._gpu is None:
            return self._on_cpu
        if shape[0] not in self._on_gpu:  # one for each, as every change of shape plans the convolutions afresh
            self._on_gpu[shape[0]] = cuda.session(self._path, shape, self._gpu, self._half)
        return self._on_gpu[shape[0]]
