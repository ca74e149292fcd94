"""Video files and pictures."""

import math
from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from av.format import Flags
from av.video.reformatter import VideoReformatter

from afoot_capture.dozing import DozingDecoder
from afoot_capture.pictures import MAX_PIXELS, Picture
from afoot_runtime.errors import AfootError

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".flv",
                  ".3gp", ".gif", ".ogv", ".h264", ".h265", ".hevc", ".mjpeg", ".mjpg"}  # fmt: skip
NOT_VIDEO = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg draws text files as if they were films
WITHOUT_TIMES = {"h264", "hevc", "mjpeg", "mpjpeg", "jpeg_pipe"}  # bare streams, for which FFmpeg guesses a rate
DECODING_TIMES = {"avi", "asf"}  # they stamp packets only, so reordered frames get showing times that are out of order
MISSING_END_S = 0.5  # a file that ends this much before its header says is cut off
MAX_STEP_S = 10.0  # where a format lets its stamps jump, a longer step is a jump; FFmpeg's own tools draw the same line
MAX_PERIOD_S = 1.0  # a longer step is a pause in the recording, and says nothing of its rate
MAX_PICTURE_BYTES = 256 << 20
# Opening a file decodes its first frames, so the limit must hold by then.
DECODER_LIMITS = {"max_pixels": str(MAX_PIXELS)}
SIZE_LIMIT = f"of at most {MAX_PIXELS} pixels"


def check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise AfootError(f"{path}: the file is empty")
    except OSError as error:
        raise AfootError(f"{path}: {error.strerror}") from None


def _read_picture(path: Path) -> np.ndarray | None:
    """OpenCV cannot be asked for a picture's size without decoding it, so FFmpeg reads the header first."""
    if path.stat().st_size > MAX_PICTURE_BYTES:
        return None
    first_only = {"probesize": "32", "protocol_whitelist": "none"}  # a phone puts small pictures after the large one
    try:
        with (
            path.open("rb") as file,
            av.open(file, options=DECODER_LIMITS | {"skip_frame": "all"}, container_options=first_only) as header,
        ):
            fits = any(each.codec_context and each.codec_context.width for each in header.streams.video)
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR) if fits else None
    except (av.FFmpegError, cv2.error):
        return None


class Still:
    """A picture file, turned as its EXIF data says."""

    frames, duration_s, expected_s, truncated = 1, 0.0, 0.0, False

    def __init__(self, path: Path, clockwise: int = 0) -> None:
        check_file(path)
        if (image := _read_picture(path)) is None:
            raise AfootError(f"{path}: not a picture that can be read, {SIZE_LIMIT} and {MAX_PICTURE_BYTES} bytes")
        pixels = av.VideoFrame.from_ndarray(image.astype(np.uint8, copy=False), "bgr24")
        self._picture = Picture(0, 0.0, pixels, clockwise, VideoReformatter(), alone=True)

    def __iter__(self) -> Iterator[Picture]:
        yield self._picture


class _Times:
    """From a file's stamps to seconds since its start. Where they jump or begin again, one frame's time passes."""

    def __init__(self, period_s: float, longest_step_s: float) -> None:
        self.period_s, self._longest_step_s = period_s, longest_step_s
        self._t_s: float | None = None
        self._stamp_s: float | None = None

    def next(self, stamp_s: float | None) -> float:
        step_s = 0 if stamp_s is None or self._stamp_s is None else stamp_s - self._stamp_s
        if not 0 < step_s <= self._longest_step_s:
            step_s = self.period_s
        elif step_s <= MAX_PERIOD_S:
            self.period_s = step_s
        self._t_s, self._stamp_s = 0.0 if self._t_s is None else self._t_s + step_s, stamp_s
        return self._t_s


class Video:
    """Iterate once. `frames`, `duration_s` and `truncated` are final after that."""

    def __init__(self, path: Path, clockwise: int = 0, fps: float = 30) -> None:
        check_file(path)
        self._path, self._clockwise, self._fps = path, clockwise, fps
        try:  # the whitelist keeps a playlist from reaching the network
            self._container = av.open(path, options=DECODER_LIMITS, container_options={"protocol_whitelist": "file"})
        except av.FFmpegError:
            raise AfootError(f"{path}: not a video, or cut off before its index was written") from None
        videos = self._container.streams.video
        if not videos or not videos[0].codec_context or self._container.format.name in NOT_VIDEO:
            self._container.close()
            raise AfootError(f"{path}: not a video")
        self._stream = videos[0]
        self._stream.codec_context.options = dict(DECODER_LIMITS)
        self._stream.codec_context.thread_count = 1
        self.frames, self.duration_s, self.truncated = 0, 0.0, False
        self.expected_s = self._stated_duration_s()

    def __iter__(self) -> Iterator[Picture]:
        timed = self._container.format.name not in WITHOUT_TIMES
        may_jump = bool(self._container.format.flags & Flags.ts_discont.value)
        reformatter, times = VideoReformatter(), _Times(1 / self._fps, MAX_STEP_S if may_jump else math.inf)
        decoder = DozingDecoder(self._stream)
        with self._container:
            for pixels in self._decode(decoder):
                t_s = times.next(self._stamp_s(pixels) if timed else None)
                shown_s = float(pixels.duration * pixels.time_base) if timed and pixels.time_base else 0
                self.frames, self.duration_s = self.frames + 1, t_s + max(times.period_s, shown_s)
                clockwise = (self._clockwise - 90 * round(pixels.rotation / 90)) % 360
                yield Picture(self.frames - 1, t_s, pixels, clockwise, reformatter, on_verdict=decoder.hear)
        if not self.frames:
            raise AfootError(f"{self._path}: no frame in it can be decoded, {SIZE_LIMIT}")
        if timed and not may_jump:  # else the length was only worked out from the stamps
            self.truncated |= self.duration_s < self.expected_s - MISSING_END_S

    def _stamp_s(self, pixels: av.VideoFrame) -> float | None:
        stamp = pixels.dts if self._container.format.name in DECODING_TIMES else pixels.pts
        return None if stamp is None or not pixels.time_base else float(stamp * pixels.time_base)

    def _decode(self, decoder: DozingDecoder) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                if packet.size:  # damage in the middle is skipped; at the end, it is a cut
                    self.truncated = packet.is_corrupt
                try:
                    yield from decoder(packet)
                except av.FFmpegError:
                    self.truncated = True
        except av.FFmpegError:
            self.truncated = True

    def _stated_duration_s(self) -> float:
        stream = self._stream
        if self._container.format.name == "avi" and stream.average_rate:
            return float(stream.frames / stream.average_rate)
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if (stated := stream.metadata.get("DURATION", "")).count(":") == 2:  # Matroska
            hours, minutes, seconds = map(float, stated.split(":"))
            return 3600 * hours + 60 * minutes + seconds - float((stream.start_time or 0) * (stream.time_base or 0))
        alone = len(self._container.streams) == 1  # else the sound may be what lasts longer
        return (self._container.duration or 0) / av.time_base if alone else 0.0
