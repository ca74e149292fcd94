"""A camera can deliver frames and still be no use: covered, in the dark, or frozen."""

import math
import zlib

import cv2
import numpy as np

from afoot_capture.pictures import Picture

BLANK, FROZEN = "it is covered, or the room is dark", "its picture is frozen"

CAPTIONS = 0.15  # of the height, at the top and the bottom: cameras write a running clock there
MIN_EDGE = 2.0  # grey levels between a thumbnail's pixel and its surroundings
MIN_DETAIL = 0.02  # of the thumbnail's pixels
BLANK_S = 3.0  # switching to infrared blanks the picture for a moment
FROZEN_S = 50.0  # a still room's stream repeats itself too, but only until the next key frame brings new noise
REMEMBERED = 1000  # pictures; an encoder fed one frame cycles through as many as lie between key frames


class Liveness:
    def __init__(self) -> None:
        self._digests: dict[int, None] = {}
        self._pixels = object()
        self._t_s = self._new_s = self._detailed_s = self._checked_s = -math.inf

    def see(self, picture: Picture) -> None:
        if not self._digests:
            self._detailed_s = picture.t_s
        repeated, self._pixels = picture.pixels is self._pixels, picture.pixels
        if not repeated and (digest := zlib.crc32(_middle(picture.luma())[::16].tobytes())) not in self._digests:
            self._digests[digest], self._new_s = None, picture.t_s
            if len(self._digests) > REMEMBERED:
                del self._digests[next(iter(self._digests))]
        if picture.t_s - self._checked_s >= 1:
            self._checked_s = picture.t_s
            if detail(picture.thumbnail()) >= MIN_DETAIL:
                self._detailed_s = picture.t_s
        self._t_s = picture.t_s

    def problem(self, moved_s: float) -> tuple[str | None, float]:
        """What is wrong, if anything, and since when."""
        if self._checked_s - self._detailed_s > BLANK_S:
            return BLANK, self._detailed_s
        alive_s = max(self._new_s, moved_s)
        return FROZEN if self._t_s - alive_s > FROZEN_S else None, alive_s


def detail(thumbnail: np.ndarray) -> float:
    """The share of the picture that has edges. Noise has none at this size, nor has a glow through a cloth."""
    grey = _middle(thumbnail).astype(np.float32)
    edges = cv2.absdiff(cv2.GaussianBlur(grey, (0, 0), 1), cv2.GaussianBlur(grey, (0, 0), 2.5))
    return float((edges > MIN_EDGE).mean())


def _middle(image: np.ndarray) -> np.ndarray:
    margin = int(CAPTIONS * len(image))
    return image[margin : len(image) - margin]
