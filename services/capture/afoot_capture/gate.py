"""The motion gate: ten frames a second while the picture moves, and one a second while it is still."""

import cv2
import numpy as np

from afoot_capture.pictures import Picture
from afoot_proto.observations import Frame

MOVING_PERIOD_S = 0.1
STILL_PERIOD_S = 1.0
JITTER_S = 0.021  # a frame this early still counts, so that 25 frames a second give 12.5 and not 8
MIN_CHANGE = 6  # grey levels; low, as dark rooms have little contrast
NOISE_FACTOR = 6
MIN_CHANGED_PIXELS = 6  # of the thumbnail: about a hand, across a room


class MotionGate:
    def __init__(self, camera: str) -> None:
        self._camera = camera
        self._sent: np.ndarray | None = None
        self._pixels, self._thumbnail = object(), np.zeros(0)
        self._sent_s = self._checked_s = -np.inf

    def is_due(self, t_s: float, period_s: float) -> bool:
        return t_s - self._checked_s >= period_s - JITTER_S

    def __call__(self, picture: Picture, period_s: float = MOVING_PERIOD_S) -> Frame | None:
        if not self.is_due(picture.t_s, period_s):
            return None
        self._checked_s = picture.t_s
        moving = False
        if picture.pixels is not self._pixels:  # a decoder that dozes gives the same ones
            self._pixels, self._thumbnail = picture.pixels, picture.thumbnail()
            moving = self._moved(self._thumbnail)
            if picture.on_verdict:
                picture.on_verdict(picture.t_s, moving)
        if not moving and picture.t_s - self._sent_s < STILL_PERIOD_S - JITTER_S:
            return None
        self._sent, self._sent_s = self._thumbnail, picture.t_s
        return picture.frame(self._camera, still=not moving)

    def _moved(self, thumbnail: np.ndarray) -> bool:
        if self._sent is None or self._sent.shape != thumbnail.shape:
            return True
        change = cv2.absdiff(thumbnail, self._sent)
        noise = cv2.mean(np.minimum(change, 3))[0]  # capped, so that a mover is not taken for noise
        return bool(np.count_nonzero(change > max(MIN_CHANGE, NOISE_FACTOR * noise)) >= MIN_CHANGED_PIXELS)
