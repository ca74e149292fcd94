"""The light landmark network, for the frames between two passes of the full one.

It places joints less truly, but errs alike from one frame to the next. So only its movements are used.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from afoot_keypoints.backend import Sighting
from afoot_keypoints.blazepose.heat import brightened, peaks_near
from afoot_keypoints.blazepose.layout import LIGHT_PX, LIGHT_ZOOM
from afoot_keypoints.crop import Crop
from afoot_keypoints.models.catalogue import model_folder
from afoot_proto.skeleton import HIPS, JOINTS, NECK, SHOULDERS
from afoot_runtime.inference import load_network

SHIPPED = Path(__file__).parent / "light.onnx"
CHANNELS = np.arange(len(JOINTS))
TRUNK = np.isin(CHANNELS, SHOULDERS + HIPS) / 4
PEAK = 0.1  # lower than this, a heat map does not show the joint
SURE = 0.2  # the mean peak of the body's visible joints
DART_PX, FADED = 6, 0.4  # a joint that moves further, or keeps less of its peak, may have left its window
LOST = 0.08  # of the crop's side: someone who has moved further needs a new crop


@dataclass(frozen=True, slots=True)
class _Trail:
    """One crop serves until the next full pass, so that what keeps still gives the same pixels."""

    crop: Crop
    points: np.ndarray
    peaks: np.ndarray


class Light:
    def __init__(self, threads: int) -> None:
        self._network = load_network(SHIPPED, threads, model_folder())

    def __call__(self, image: np.ndarray, last: Sighting) -> Sighting | None:
        around, visible = last.next_crop, last.joints[2:14, 2]
        before = last.trail
        if isinstance(before, np.ndarray):  # the picture of the full pass
            crop = Crop(around.x, around.y, LIGHT_ZOOM * around.side, around.turn)
            before = self._find(before, crop, crop.from_picture(last.joints[:, :2], LIGHT_PX))
        assert isinstance(before, _Trail)
        now = self._find(image, before.crop, before.points)
        peaks = np.minimum(now.peaks, before.peaks)
        moves = now.crop.offsets(now.points - before.points, LIGHT_PX)
        x, y = (trunk := TRUNK @ moves).tolist()
        crop = Crop(around.x + x, around.y + y, around.side, around.turn)
        strayed = abs(crop.x - now.crop.x) + abs(crop.y - now.crop.y) > LOST * crop.side
        darted = (np.abs(now.points - before.points).max(1) > DART_PX) | (now.peaks < FADED * before.peaks - PEAK)
        if strayed or darted[2:14] @ visible > 0.5 or peaks[2:14] @ visible < SURE * visible.sum():
            return None
        joints = last.joints.copy()
        joints[:, :2] += np.where(peaks[:, None] >= PEAK, moves, trunk)
        joints[NECK] = (joints[SHOULDERS[0]] + joints[SHOULDERS[1]]) / 2
        return Sighting(joints, last.presence, last.sharpness, crop, trail=now)

    def _find(self, image: np.ndarray, crop: Crop, near: np.ndarray) -> _Trail:
        (heat,) = self._network(brightened(crop.cut(image, LIGHT_PX, cv2.BORDER_REPLICATE)))
        points, peaks = peaks_near(near, heat[0], CHANNELS)
        return _Trail(crop, np.where(peaks[:, None] >= PEAK, points, near), peaks)
