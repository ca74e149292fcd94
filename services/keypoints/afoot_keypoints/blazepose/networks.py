"""BlazePose's two steps: the detector proposes crops, and the landmark network finds the joints in one."""

from functools import cached_property

import cv2
import numpy as np

from afoot_keypoints.backend import Sighting
from afoot_keypoints.blazepose.layout import ANCHOR_GRIDS, CROP_PX, DETECTOR_PX, HEAT_PX, LANDMARKS
from afoot_keypoints.crop import Crop
from afoot_keypoints.models import catalogue
from afoot_proto.skeleton import NECK, SHOULDERS
from afoot_runtime.inference import Network, load_network

COCO_JOINTS = [0, 0, 12, 14, 16, 11, 13, 15, 24, 26, 28, 23, 25, 27, 5, 2, 8, 7]  # the neck is worked out
CROP_POINTS = [33, 34]
USED = np.array(COCO_JOINTS + CROP_POINTS)
HEAT_WINDOW = np.arange(-3, 4)
MAX_DETECTIONS = 8
DIM, MAX_GAIN = 60, 4  # joints come out clearer when a darker crop is brightened


class BlazePose:
    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        cells = [(np.mgrid[:side, :side][::-1].reshape(2, -1).T + 0.5) / side for side, _ in ANCHOR_GRIDS]
        counts = [count for _, count in ANCHOR_GRIDS]
        self._anchors = DETECTOR_PX * np.concatenate([np.repeat(c, n, 0) for c, n in zip(cells, counts, strict=True)])

    @cached_property
    def _detector(self) -> Network:
        return load_network(catalogue.DETECTOR.path, self._threads)

    @cached_property
    def _landmarks(self) -> Network:
        return load_network(catalogue.LANDMARKS.path, self._threads)

    def load(self) -> None:
        """Load both networks now, not on first use."""
        _ = self._detector, self._landmarks

    def detect(self, image: np.ndarray, within: Crop, min_score: float) -> list[tuple[float, Crop]]:
        """A score and a crop for each person whose head is found, best first."""
        boxes, logits = self._detector(within.cut(image, DETECTOR_PX, cv2.BORDER_CONSTANT))
        hits = np.flatnonzero(logits[0, :, 0] > np.log(min_score / (1 - min_score)))
        scores, points = _sigmoid(logits[0, hits, 0]), boxes[0, hits].reshape(-1, 6, 2)
        face_px = points[:, 1, 0].copy()
        points += self._anchors[hits, None]
        found: list[tuple[float, Crop]] = []
        while scores.any() and len(found) < MAX_DETECTIONS:
            best = scores.argmax()
            same_face = np.abs(points[:, 0] - points[best, 0]).sum(1) <= 0.6 * abs(face_px[best])
            body = np.average(points[:, 2:4], 0, scores * same_face)
            found.append((float(scores[best]), Crop.of_body(*within.to_picture(body, DETECTOR_PX))))
            scores[same_face] = 0
        return found

    def look(self, image: np.ndarray, crop: Crop) -> Sighting:
        raw, presence, heat = self._landmarks(_brightened(crop.cut(image, CROP_PX, cv2.BORDER_REPLICATE)))
        landmarks = raw.reshape(LANDMARKS, 5)[USED]
        points, peaks = _refine(landmarks[:, :2], heat[0])
        points = crop.to_picture(points, CROP_PX)
        joints = np.column_stack([points[:18], _sigmoid(landmarks[:18, 3])])
        joints[NECK] = joints[SHOULDERS].mean(0)
        return Sighting(joints, float(presence[0, 0]), float(peaks[2:14].mean()), Crop.of_body(*points[18:]))


def _brightened(image: np.ndarray) -> np.ndarray:
    level = max(cv2.mean(image[::16, ::16]))
    return image if level >= DIM else cv2.convertScaleAbs(image, alpha=min(1.3 * DIM / (level + 1), MAX_GAIN))


def _refine(points: np.ndarray, heat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Move each point to the middle of its heat map's peak, if it has one nearby. Also return the peaks."""
    cells = (points * (HEAT_PX / CROP_PX)).astype(int)[:, :, None] + HEAT_WINDOW
    inside = cells.clip(0, HEAT_PX - 1)
    valid = cells == inside
    weights = _sigmoid(heat[inside[:, 1, :, None], inside[:, 0, None, :], USED[:, None, None]])
    weights *= valid[:, 1, :, None] & valid[:, 0, None, :]
    profiles = np.stack([weights.sum(1), weights.sum(2)], 1)
    middles = (profiles * cells).sum(2) / (profiles.sum(2) + 1e-9) * (CROP_PX / HEAT_PX)
    peaks = weights.max((1, 2))
    return np.where(peaks[:, None] >= 0.5, middles, points), peaks


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
