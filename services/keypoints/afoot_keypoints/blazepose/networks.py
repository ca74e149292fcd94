"""BlazePose's two steps: the detector proposes crops, and the landmark network finds the joints in one."""

from functools import cached_property

import cv2
import numpy as np

from afoot_keypoints.backend import Sighting
from afoot_keypoints.blazepose.heat import brightened, peaks_near, sigmoid
from afoot_keypoints.blazepose.layout import (
    ANCHOR_GRIDS,
    CROP_PX,
    DETECTOR_PX,
    LANDMARKS,
)
from afoot_keypoints.blazepose.light import Light
from afoot_keypoints.crop import Crop
from afoot_keypoints.models import catalogue
from afoot_proto.skeleton import NECK, SHOULDERS
from afoot_runtime.inference import Network, load_network

COCO_JOINTS = [0, 0, 12, 14, 16, 11, 13, 15, 24, 26, 28, 23, 25, 27, 5, 2, 8, 7]  # the neck is worked out
CROP_POINTS = [33, 34]
USED = np.array(COCO_JOINTS + CROP_POINTS)
PEAK = 0.5  # lower than this, a heat map does not show the joint
MAX_DETECTIONS = 8


class BlazePose:
    def __init__(self, threads: int = 1, glances: bool = True) -> None:
        self._threads, self._glances = threads, glances
        cells = [(np.mgrid[:side, :side][::-1].reshape(2, -1).T + 0.5) / side for side, _ in ANCHOR_GRIDS]
        counts = [count for _, count in ANCHOR_GRIDS]
        self._anchors = DETECTOR_PX * np.concatenate([np.repeat(c, n, 0) for c, n in zip(cells, counts, strict=True)])

    @cached_property
    def _detector(self) -> Network:
        return load_network(catalogue.DETECTOR.path, self._threads)

    @cached_property
    def _landmarks(self) -> Network:
        return load_network(catalogue.LANDMARKS.path, self._threads)

    @cached_property
    def _light(self) -> Light:
        return Light(self._threads)

    def load(self) -> None:
        """Load both networks now, not on first use."""
        _ = self._detector, self._landmarks

    def detect(self, image: np.ndarray, within: Crop, min_score: float) -> list[tuple[float, Crop]]:
        """A score and a crop for each person whose head is found, best first."""
        boxes, logits = self._detector(within.cut(image, DETECTOR_PX, cv2.BORDER_CONSTANT))
        hits = np.flatnonzero(logits[0, :, 0] > np.log(min_score / (1 - min_score)))
        scores, points = sigmoid(logits[0, hits, 0]), boxes[0, hits].reshape(-1, 6, 2)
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
        raw, presence, heat = self._landmarks(brightened(crop.cut(image, CROP_PX, cv2.BORDER_REPLICATE)))
        landmarks = raw.reshape(LANDMARKS, 5)[USED]
        middles, peaks = peaks_near(landmarks[:, :2], heat[0], USED)
        points = crop.to_picture(np.where(peaks[:, None] >= PEAK, middles, landmarks[:, :2]), CROP_PX)
        joints = np.column_stack([points[:18], sigmoid(landmarks[:18, 3])])
        joints[NECK] = (joints[SHOULDERS[0]] + joints[SHOULDERS[1]]) / 2
        sharpness, next_crop = sum(peaks[2:14].tolist()) / 12, Crop.of_body(*points[18:])
        return Sighting(joints, float(presence[0, 0]), sharpness, next_crop, trail=image)

    def glance(self, image: np.ndarray, last: Sighting) -> Sighting | None:
        return self._light(image, last) if self._glances else None
