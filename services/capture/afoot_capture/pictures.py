"""A decoded picture, which is turned into RGB only if someone will look at it."""

from collections.abc import Callable
from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from afoot_proto.observations import Depth, Frame

MAX_SIDE_PX = 1280  # the networks see 256 pixels of a person, so more than this only costs time
MAX_PIXELS = 8192 * 8192
THUMBNAIL_PX = 80
LUMA_FIRST = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"}
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True, slots=True)
class Picture:
    index: int
    t_s: float
    pixels: av.VideoFrame
    clockwise: int  # degrees to turn it upright
    reformatter: VideoReformatter  # one for each source, as it is slow to set up
    alone: bool = False
    on_verdict: Callable[[float, bool], None] | None = None  # tells its decoder whether it has moved
    depth: Callable[[], Depth | None] | None = None

    def luma(self) -> np.ndarray:
        """Grey, read straight from the decoder's brightness plane where it has one."""
        pixels = self.pixels if self.pixels.format.name in LUMA_FIRST else self.pixels.reformat(format="gray")
        return _bytes_of(pixels.planes[0])

    def thumbnail(self) -> np.ndarray:
        height, width = (luma := self.luma()).shape
        size = THUMBNAIL_PX, max(1, THUMBNAIL_PX * min(height, 4 * width) // width)
        samples = cv2.resize(luma, (4 * size[0], 4 * size[1]), interpolation=cv2.INTER_NEAREST)
        return cv2.resize(samples, size, interpolation=cv2.INTER_AREA)

    def frame(self, camera: str, still: bool = False) -> Frame:
        width, height, pixels = self.pixels.width, self.pixels.height, self.pixels
        while max(pixels.width, pixels.height) > MAX_SIDE_PX and _can_halve(pixels):
            pixels = _halved(pixels)
        image = self.reformatter.reformat(pixels, format="rgb24", threads=1).to_ndarray()
        while max(image.shape) > MAX_SIDE_PX and min(image.shape[:2]) > 1:
            image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        if self.clockwise in TURNS:
            image = cv2.rotate(image, TURNS[self.clockwise])
        if self.clockwise in (90, 270):
            width, height = height, width
        depth = self.depth() if self.depth else None
        for _ in range(self.clockwise // 90):
            depth = depth and _quarter_turned(depth)
        return Frame(camera, self.index, round(self.t_s, 4), width, height, image, still, self.alone, depth=depth)


def _bytes_of(plane: VideoPlane) -> np.ndarray:
    rows = np.frombuffer(memoryview(plane), np.uint8, plane.height * plane.line_size).reshape(plane.height, -1)
    return rows[:, : plane.width]


def _can_halve(pixels: av.VideoFrame) -> bool:
    return pixels.format.name in ("yuv420p", "yuvj420p") and pixels.width % 4 == pixels.height % 4 == 0


def _halved(pixels: av.VideoFrame) -> av.VideoFrame:
    """Before it is turned into RGB, which leaves a quarter of that work."""
    half = av.VideoFrame(pixels.width // 2, pixels.height // 2, pixels.format.name)
    half.colorspace, half.color_range = pixels.colorspace, pixels.color_range
    for source, plane in zip(pixels.planes, half.planes, strict=True):
        cv2.resize(_bytes_of(source), (plane.width, plane.height), _bytes_of(plane), interpolation=cv2.INTER_AREA)
    return half


def _quarter_turned(depth: Depth) -> Depth:
    x, y = depth.centre_px
    return Depth(cv2.rotate(depth.mm, TURNS[90]), depth.focal_px[::-1], (len(depth.mm) - 1 - y, x))
