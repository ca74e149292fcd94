"""A RealSense on USB."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from afoot_capture.pictures import Picture
from afoot_capture.realsense.library import Pictures, library
from afoot_runtime.errors import AfootError
from afoot_runtime.urls import REALSENSE

FIRST_FRAME_MS, NEXT_FRAME_MS = 10_000, 3000
# Width, height and rate, with 0 for any. USB 2 carries the first on a D400; the last takes what another model has.
MODES = ((640, 480, 15), (640, 480, 30), (0, 0, 0))


class DepthCamera:
    def __init__(self, source: str, clockwise: int, clock: Callable[[], float]) -> None:
        named = REALSENSE.fullmatch(source)
        self._serial, self._clock = named and named["serial"], clock
        self._clockwise = clockwise

    @cached_property
    def _pictures(self) -> Pictures:
        return Pictures(self._clockwise)

    def __iter__(self) -> Iterator[Picture]:
        pipeline = self._start()
        try:
            wait_ms = FIRST_FRAME_MS
            while True:
                arrived, frames = pipeline.try_wait_for_frames(wait_ms)
                if not arrived:
                    raise AfootError("it sends nothing; it may have been unplugged")
                if self._pictures.is_new(frames):
                    yield self._pictures(frames, self._clock())
                    wait_ms = NEXT_FRAME_MS
        except RuntimeError as error:
            raise AfootError(f"it has failed: {error}") from None
        finally:
            with suppress(RuntimeError):  # it has been unplugged
                pipeline.stop()

    def _start(self) -> Any:
        rs = library()  # only now, so that its absence stops no other camera
        try:
            context = rs.context()  # a new one, which sees a camera that has been plugged in again
            serials = [each.get_info(rs.camera_info.serial_number) for each in context.query_devices()]
            pipeline, serial = rs.pipeline(context), self._chosen(serials)
            for width, height, rate in MODES:
                config = rs.config()
                config.enable_device(serial)
                config.enable_stream(rs.stream.color, width, height, rs.format.rgb8, rate)
                config.enable_stream(rs.stream.depth, width, height, rs.format.z16, rate)
                if config.can_resolve(rs.pipeline_wrapper(pipeline)):
                    pipeline.start(config)
                    return pipeline
        except RuntimeError as error:
            raise AfootError(f"it cannot be started: {error}") from None
        raise AfootError("it does not offer both colour and depth")

    def _chosen(self, serials: list[str]) -> str:
        if not serials:
            raise AfootError("no RealSense is plugged in, or this user may not open it")
        if self._serial in serials or (not self._serial and len(serials) == 1):
            return self._serial or serials[0]
        sources = ", ".join(f"realsense:{serial}" for serial in serials)
        raise AfootError(f"{'it is not plugged in' if self._serial else 'several are plugged in'}; found {sources}")
