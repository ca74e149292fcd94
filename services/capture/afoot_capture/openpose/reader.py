"""From one camera's files to skeleton messages. The files state neither their layout nor their picture's size."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from afoot_capture.hints import Hints, Size
from afoot_capture.openpose.layouts import LAYOUTS, misfit, with_count
from afoot_capture.openpose.numbering import Numbering
from afoot_proto.home import Layout
from afoot_proto.observations import Skeletons
from afoot_runtime.errors import AfootError

log = logging.getLogger(__name__)

USUAL_SIZES = ((320, 240), (640, 480), (1280, 720), (1920, 1080), (3840, 2160))
MAX_FRACTION = 1.5
FITS, WORSE, INHUMAN = 1.6, 1.4, 4.0  # misfits: real people read rightly have about 1.2
ENOUGH = 30  # people, to be sure of the layout
MAX_NAMED = 100  # broken files; after that, only every thousandth is


class Reader:
    def __init__(self, folder: Path, hints: Hints) -> None:
        self._folder, self._hints = folder, hints
        self._layouts: dict[int, Layout] = {}  # by the count of joints
        self._settled: set[int] = set()
        self._lowest, self._reach = 0.0, np.zeros(2)
        self._numbering, self._broken = Numbering(), 0
        self._size = hints.size or USUAL_SIZES[1]

    def study(self, people: Sequence[np.ndarray]) -> None:
        """Learn the layout and the scale from these people, as `read_people` gives them."""
        for count in {len(joints) for joints in people} - self._settled:
            self._layouts.pop(count, None)  # so that once contradicted, it is checked in every frame
            self._layouts[count] = self._layout(count, own := [joints for joints in people if len(joints) == count])
            if len(own) >= ENOUGH and misfit(self._layouts[count], own) < FITS:  # a later fall must not unsettle it
                self._settled.add(count)
        if people:
            self._lowest = min(self._lowest, float((points := np.vstack(people)[:, :2]).min()))
            self._reach = np.maximum(self._reach, points.max(0))
        if self._is_fractions and not self._hints.size:
            raise AfootError(f"{self._folder}: its joints are fractions of the picture; give --size WxH")
        if not self._hints.size and self._reach.any():
            self._size = _size_holding(self._reach)

    def skeletons(self, people: Sequence[np.ndarray], frame: int, t_s: float) -> Skeletons:
        if any(len(joints) not in self._layouts for joints in people):
            self.study(people)
        found = [self._in_pixels(LAYOUTS[self._layouts[len(joints)]][1](joints)) for joints in people]
        return Skeletons("", frame, t_s, *self._size, self._numbering(found, t_s))

    def skip(self, error: AfootError) -> None:
        self._broken += 1
        if self._broken <= MAX_NAMED or self._broken % 1000 == 0:
            log.warning("%s; skipped%s", error, f", like {self._broken - 1} before it" * (self._broken >= MAX_NAMED))

    @property
    def _is_fractions(self) -> bool:
        return bool(0 < max(self._reach.max(), -self._lowest) <= MAX_FRACTION)

    def _in_pixels(self, joints: np.ndarray) -> np.ndarray:
        if self._is_fractions:  # from 0 with --keypoint_scale 3, and from -1 with 4
            joints[:, :2] = ((joints[:, :2] + 1) / 2 if self._lowest < -0.05 else joints[:, :2]) * self._size
        return joints * (joints[:, 2:] > 0)

    def _layout(self, count: int, people: list[np.ndarray]) -> Layout:
        named, possible = self._hints.layout, with_count(count)
        layout = named if named in possible else possible[0]
        if len(possible) == 1:
            return layout
        misfits = {each: misfit(each, people) for each in possible}
        best = min(misfits, key=misfits.__getitem__)
        cause = f"{self._folder}: read as {layout.upper()}, its bones are not human"
        if misfits[best] < FITS and misfits[layout] > WORSE * misfits[best]:
            raise AfootError(f"{cause}; give --layout {best}")
        if layout != named and misfits[layout] > INHUMAN:
            raise AfootError(f"{cause}; name its order of joints with --layout")
        return layout


def _size_holding(reach: np.ndarray) -> Size:
    fitting = (each for each in USUAL_SIZES if (reach <= each).all())
    return next(fitting, (math.ceil(reach[0]) + 1, math.ceil(reach[1]) + 1))
