"""What both landmark networks need: a crop that is bright enough, and the peaks of their heat maps."""

import cv2
import numpy as np

from afoot_keypoints.blazepose.layout import CELL_PX

WINDOW = np.arange(-3, 4)
DIM, MAX_GAIN = 60, 4  # joints come out clearer when a darker crop is brightened


def brightened(image: np.ndarray) -> np.ndarray:
    level = max(cv2.mean(image[::16, ::16]))
    return image if level >= DIM else cv2.convertScaleAbs(image, alpha=min(1.3 * DIM / (level + 1), MAX_GAIN))


def peaks_near(points: np.ndarray, heat: np.ndarray, channels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For n x 2 points and rows x columns x channels of logits: the middle of the heat near each, and its peak."""
    cells = (points / CELL_PX).astype(int)[:, :, None] + WINDOW
    inside = np.minimum(np.maximum(cells, 0), len(heat) - 1)
    valid = cells == inside
    weights = sigmoid(heat[inside[:, 1, :, None], inside[:, 0, None, :], channels[:, None, None]])
    weights *= valid[:, 1, :, None] & valid[:, 0, None, :]
    across, down = cells[:, 0, None, :] @ weights.transpose(0, 2, 1), cells[:, 1, None, :] @ weights
    flat = weights.reshape(len(points), -1)
    return np.concatenate([across, down], 1).sum(2) * (CELL_PX / (flat.sum(1, keepdims=True) + 1e-9)), flat.max(1)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
