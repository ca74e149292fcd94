"""Loads pyrealsense2, which is an extra, and turns its frames into pictures."""

import sys
from functools import partial
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from afoot_capture.pictures import Picture
from afoot_proto.observations import Depth
from afoot_runtime.errors import AfootError

FORMATS = {"rgb8": "rgb24", "bgr8": "bgr24", "rgba8": "rgba", "bgra8": "bgra", "yuyv": "yuyv422", "uyvy": "uyvy422"}
MAX_DEPTH_SIDE_PX = 480  # at four metres, a pixel is then about a centimetre


def library() -> Any:
    try:
        import pyrealsense2
    except ModuleNotFoundError:
        raise AfootError(f"RealSense needs an extra: {sys.executable} -m pip install 'afoot[realsense]'") from None
    except ImportError as error:
        raise AfootError(f"pyrealsense2 cannot be loaded ({error}); on Debian, install libusb-1.0-0") from None
    return pyrealsense2


class Pictures:
    """Makes one source's frame sets into pictures."""

    def __init__(self, clockwise: int) -> None:
        rs = library()
        self._align, self._clockwise, self._reformatter = rs.align(rs.stream.color), clockwise, VideoReformatter()
        self._stamp: tuple[int, float] | None = None
        self.count = 0

    def is_new(self, frames: Any) -> bool:
        """There is a set for each new frame of either stream, so some repeat their colour frame."""
        if not (colour := frames.get_color_frame()):
            return False
        before, self._stamp = self._stamp, (colour.get_frame_number(), colour.get_timestamp())
        return self._stamp != before

    def __call__(self, frames: Any, t_s: float) -> Picture:
        colour = frames.get_color_frame()
        if not (layout := FORMATS.get(name := colour.get_profile().format().name)):
            raise AfootError(f"its colour format is {name}; record it as rgb8")
        size = colour.get_height(), colour.get_width(), -1
        pixels = av.VideoFrame.from_ndarray(np.asanyarray(colour.get_data()).view(np.uint8).reshape(size), layout)
        self.count += 1
        depth = partial(self._depth, frames) if frames.get_depth_frame() else None
        return Picture(self.count - 1, t_s, pixels, self._clockwise, self._reformatter, depth=depth)

    def _depth(self, frames: Any) -> Depth | None:
        """Aligning takes longer than finding joints, so it waits until the picture has passed the motion gate."""
        if not (aligned := self._align.process(frames).get_depth_frame()):
            return None
        lens = frames.get_color_frame().get_profile().as_video_stream_profile().get_intrinsics()
        units = np.asanyarray(aligned.get_data())
        step = -(-max(units.shape) // MAX_DEPTH_SIDE_PX)
        mm = units[::step, ::step] * (1000 * frames.get_depth_frame().get_units())
        mm = np.where(mm < 0xFFFF, mm.round(), 0).astype(np.uint16)
        return Depth(mm, (lens.fx / step, lens.fy / step), (lens.ppx / step, lens.ppy / step))
