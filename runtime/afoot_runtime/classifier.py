"""Afoot's own small models: a row of numbers in, a score for each class out."""

from pathlib import Path

import numpy as np

from afoot_runtime.errors import AfootError
from afoot_runtime.inference import onnx_session


class Classifier:
    def __init__(self, path: Path, features: int, classes: int) -> None:
        self._session = onnx_session(path)
        first, last = self._session.get_inputs()[0], self._session.get_outputs()[-1]
        if first.shape[1:] != [features] or last.shape[1:] != [classes]:
            raise AfootError(f"{path}: expected a model from {features} numbers to {classes} classes")
        self._input, self._outputs = first.name, [last.name]

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """From n x features to n x classes."""
        return self._session.run(self._outputs, {self._input: rows.astype(np.float32)})[0]
