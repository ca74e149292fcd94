"""A decoder that dozes through a still room. A picture cannot change without bytes, so small packets go undecoded."""

import bisect
import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
from av.video.stream import VideoStream

CALM_S = 3.0  # since the last movement
LEARNT, ENOUGH = 100, 25  # packets of a still picture, whose sizes say what stillness costs
WAKING, WAKING_BYTES = 1.6, 24  # times that cost, and this much more
MAX_OF_KEY_FRAME = 0.02  # where noise takes more bytes than this, a person could hide in it
MAX_KEPT = 400  # packets; waking decodes them all
MAX_REORDERED = 16
DISTRUST_S = 600.0  # after a change that the sizes did not show


class DozingDecoder:
    """It gives a frame for every packet. While it dozes, that is the last one again, under a new time stamp.

    It dozes only when it hears that the picture is still, and wakes for every key frame.
    """

    def __init__(self, stream: VideoStream) -> None:
        self._stream = stream
        self._sizes: deque[int] = deque(maxlen=LEARNT)
        self._limit_bytes = 0.0  # none while it is awake
        self._calm_from_s, self._is_calm = -math.inf, False
        self._kept: list[Any] = []  # packets that were not decoded, but are needed should it wake
        self._owed: list[tuple[int, int]] = []  # in order, the stamps and sizes of the frames not given yet
        self._repeated = 0  # frames that were given in place of theirs
        self._last: av.VideoFrame | None = None
        self._key_frames = self._key_bytes = self._key_stamp = 0
        self._key_is_due = False  # it is in the decoder, behind older frames
        self._unchecked = False  # the latest key frame ended a doze, and has not been compared with the room
        self._can_skip = True

    def hear(self, t_s: float, moving: bool) -> None:
        """The motion gate's verdict on a frame that it has not seen before."""
        if self._key_is_due and not moving:
            return
        if moving:
            self._calm_from_s = max(self._calm_from_s, t_s + (DISTRUST_S if self._unchecked else CALM_S))
        self._is_calm, self._unchecked, self._limit_bytes = t_s >= self._calm_from_s, False, 0
        if self._is_calm and self._can_skip and self._key_frames > 1 and len(self._sizes) >= ENOUGH:
            limit = WAKING * sorted(self._sizes)[int(0.9 * len(self._sizes))] + WAKING_BYTES
            coming = max((size for _, size in self._owed), default=0)  # frames that the decoder is holding back
            self._limit_bytes = limit if coming <= limit < MAX_OF_KEY_FRAME * self._key_bytes else 0

    def __call__(self, packet: Any) -> Iterator[av.VideoFrame]:
        is_key = packet.is_keyframe
        if is_key and self._kept:
            yield from self._skip_ahead()
        self._note(packet, is_key)
        if not is_key and 0 < packet.size <= self._limit_bytes and self._can_skip and len(self._kept) < MAX_KEPT:
            self._kept.append(packet)
            self._repeated += 1
            yield self._again()
            return
        self._limit_bytes = 0
        kept, self._kept = self._kept, []
        for earlier in kept:
            with suppress(av.InvalidDataError):
                yield from self._decode(earlier)
        yield from self._decode(packet)

    def _note(self, packet: Any, is_key: bool) -> None:
        if not packet.size:
            return
        if packet.pts is None:  # as the first of an RTSP stream is
            self._key_frames = self._limit_bytes = 0
            return
        # Frames that lean on both sides of a key frame would be lost in skipping to it.
        self._can_skip &= is_key or not self._key_frames or packet.pts >= self._key_stamp
        if is_key:
            self._key_frames, self._key_bytes, self._key_stamp = self._key_frames + 1, packet.size, packet.pts
            self._owed, self._key_is_due = [each for each in self._owed if each[0] < packet.pts], True
        elif self._is_calm:
            self._sizes.append(packet.size)
        bisect.insort(self._owed, (packet.pts, packet.size))
        del self._owed[:-MAX_REORDERED]

    def _decode(self, packet: Any) -> Iterator[av.VideoFrame]:
        for frame in self._stream.decode(packet):
            if self._repeated:  # given already
                self._repeated -= 1
                continue
            del self._owed[: bisect.bisect(self._owed, (frame.pts or 0, math.inf))]
            self._last, self._key_is_due = frame, self._key_is_due and not frame.key_frame
            yield frame

    def _again(self) -> av.VideoFrame:
        frame, (stamp, _) = self._last, self._owed.pop(0)
        assert frame and frame.pts is not None
        frame.pts, frame.dts = stamp, frame.dts and frame.dts + stamp - frame.pts
        return frame

    def _skip_ahead(self) -> Iterator[av.VideoFrame]:
        self._kept, self._repeated, self._unchecked = [], 0, True
        self._stream.codec_context.flush_buffers()
        while self._owed:
            yield self._again()
