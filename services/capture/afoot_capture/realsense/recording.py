"""A recording that the RealSense Viewer or librealsense's recorder wrote."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from afoot_capture.pictures import Picture
from afoot_capture.realsense.library import Pictures, library
from afoot_runtime.errors import AfootError

SUFFIXES = {".bag", ".db3"}
POLL_MS = 100
STUCK_S = 20.0
MISSING_END_S = 1.0


class DepthRecording:
    """Iterate once. `frames`, `duration_s` and `truncated` are final after that."""

    def __init__(self, path: Path, clockwise: int = 0, fps: float = 30) -> None:
        self._rs = rs = library()
        self._path, self._pictures, self._step_s = path, Pictures(clockwise), 1 / fps
        try:
            device = rs.context().load_device(str(path))
            streams = {profile.stream_type() for sensor in device.sensors for profile in sensor.profiles}
            self.expected_s = device.as_playback().get_duration().total_seconds()
        except RuntimeError:
            raise AfootError(f"{path}: not a RealSense recording, or cut off before its index was written") from None
        if rs.stream.color not in streams:
            raise AfootError(f"{path}: the recording has no colour stream")
        self._streams = streams & {rs.stream.color, rs.stream.depth}
        self.frames, self.duration_s, self.truncated = 0, 0.0, False

    def __iter__(self) -> Iterator[Picture]:
        before_ms = t_s = 0.0
        for frames in self._frame_sets():
            if self._pictures.is_new(frames):
                colour = frames.get_color_frame()
                step_s = 1 / rate if (rate := colour.get_profile().fps()) else self._step_s
                gap_s = (colour.get_timestamp() - before_ms) / 1000
                # A camera's stamps jump when it changes from its own clock to the computer's.
                t_s += 0 if not self.frames else gap_s if 0 < gap_s <= self.expected_s + step_s else step_s
                before_ms, self.frames, self.duration_s = colour.get_timestamp(), self.frames + 1, t_s + step_s
                yield self._pictures(frames, t_s)
        if not self.frames:
            raise AfootError(f"{self._path}: no frame in it can be read")

    def _frame_sets(self) -> Iterator[Any]:
        """Playback tells of its end only by a time-out and its status."""
        rs, pipeline, config = self._rs, self._rs.pipeline(), self._rs.config()
        try:
            config.enable_device_from_file(str(self._path), repeat_playback=False)
            for stream in self._streams:
                config.enable_stream(stream)
            playback = config.resolve(rs.pipeline_wrapper(pipeline)).get_device().as_playback()
            playback.set_real_time(False)  # before it starts, or it drops frames
            pipeline.start(config)
            heard_s = time.monotonic()
            while time.monotonic() - heard_s < STUCK_S:
                stopped = playback.current_status() == rs.playback_status.stopped
                arrived, frames = pipeline.try_wait_for_frames(POLL_MS)
                if arrived:
                    yield frames
                    heard_s = time.monotonic()
                elif stopped:
                    self.truncated = self.duration_s < self.expected_s / 2 - MISSING_END_S
                    return
            self.truncated = True
        except RuntimeError:
            self.truncated = True
        finally:
            with suppress(RuntimeError):
                pipeline.stop()
