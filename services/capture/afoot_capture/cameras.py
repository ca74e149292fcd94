"""Webcams, and RTSP and HTTP cameras."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from afoot_capture.dozing import DozingDecoder
from afoot_capture.pictures import Picture
from afoot_capture.recordings import DECODER_LIMITS
from afoot_runtime import urls
from afoot_runtime.errors import AfootError

TIME_OUTS_S = (10.0, 5.0)  # to connect, and for each read
SILENT_S = sum(TIME_OUTS_S)  # any live source that has given nothing for this long is offline
MAX_LAG_S = 0.1  # how far a frame's own stamp may put it before its arrival
MAX_BACKLOG_S = 3.0  # decoding has fallen this far behind the camera: skip to a key frame
RTSP_OPTIONS = {"rtsp_transport": "tcp", "allowed_media_types": "video"}
NETWORK_OPTIONS = {
    "protocol_whitelist": "rtsp,rtsps,rtp,udp,tcp,tls,http,https,httpproxy,crypto",
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}


def is_camera(source: str) -> bool:
    return source.isdecimal() or bool(urls.scheme(source))


def _skipping_damage(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    with suppress(av.InvalidDataError):
        yield from frames


class LiveCamera:
    """Each iteration is one connection. It ends with an `AfootError` that says why, and holds no password."""

    def __init__(self, source: str, clockwise: int, clock: Callable[[], float]) -> None:
        if not source.isdecimal() and urls.scheme(source) not in urls.CAMERA_SCHEMES:
            raise AfootError(
                f"{urls.redacted(source)}: a camera's address starts with {', '.join(urls.CAMERA_SCHEMES)}"
            )
        if source.isdecimal() and sys.platform == "win32":
            raise AfootError("webcams work on Linux and macOS only")
        self._source, self._clockwise, self._clock = source, clockwise, clock
        self._frames = 0

    def __iter__(self) -> Iterator[Picture]:
        asked_s = self._clock()
        try:
            with self._connect() as container:
                yield from self._pictures(container)
        except (av.ExitError, av.TimeoutError):
            raise AfootError("it sends nothing") from None
        except av.HTTPUnauthorizedError:
            raise AfootError("it refuses the user name or password; type a / ? or # in them as %2F %3F %23") from None
        except av.FFmpegError as error:  # its own text holds the whole address
            # FFmpeg calls an RTSP answer that never came invalid.
            silent = isinstance(error, av.InvalidDataError) and self._clock() - asked_s >= TIME_OUTS_S[0]
            raise AfootError("it sends nothing" if silent else error.strerror or "it cannot be read") from None
        raise AfootError("its stream ended")

    def _connect(self) -> InputContainer:
        if self._source.isdecimal():
            if sys.platform == "darwin":
                return av.open(self._source, format="avfoundation", options={"framerate": "30"})
            return av.open(f"/dev/video{self._source}", format="v4l2", timeout=TIME_OUTS_S)
        *likelier, last = urls.spellings(self._source)
        options = NETWORK_OPTIONS | (RTSP_OPTIONS if last.startswith("rtsp") else {})
        for url in likelier:
            try:
                return av.open(url, options=DECODER_LIMITS, container_options=options, timeout=TIME_OUTS_S)
            except av.HTTPUnauthorizedError:
                continue
        return av.open(last, options=DECODER_LIMITS, container_options=options, timeout=TIME_OUTS_S)

    def _pictures(self, container: InputContainer) -> Iterator[Picture]:
        if not container.streams.video or not container.streams.video[0].codec_context:
            raise AfootError("it sends no video")
        stream, reformatter = container.streams.video[0], VideoReformatter()
        stream.codec_context.options = dict(DECODER_LIMITS)
        stream.codec_context.thread_count = 1  # more threads hold frames back
        decoder = DozingDecoder(stream)
        t_s = stamp_s = behind_s = 0.0
        decoded_s, skipping = self._clock(), False
        for packet in container.demux(stream):
            if (skipping := skipping and not packet.is_keyframe) and self._clock() - decoded_s < SILENT_S:
                continue
            arrived_s = self._clock()
            if arrived_s - decoded_s > 2 * SILENT_S:
                raise AfootError("it sends nothing that can be decoded")
            for pixels in _skipping_damage(decoder(packet)):
                step_s, stamp_s = (pixels.time or 0) - stamp_s, pixels.time or 0
                t_s = max(t_s + 1e-3, min(max(t_s + step_s, arrived_s - MAX_LAG_S), arrived_s))
                yield Picture(self._frames, t_s, pixels, self._clockwise, reformatter, on_verdict=decoder.hear)
                self._frames, decoded_s = self._frames + 1, self._clock()
                behind_s = max(0, behind_s + decoded_s - arrived_s - (step_s if 0 < step_s < 5 else 1))
                if behind_s > MAX_BACKLOG_S:
                    behind_s, skipping = 0, True
