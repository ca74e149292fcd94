"""Video files and pictures."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from afoot_capture.pictures import MAX_PIXELS, Picture
from afoot_runtime.errors import AfootError

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".ts", ".mts", ".wmv", ".flv",
                  ".3gp", ".gif", ".ogv", ".h264", ".h265", ".hevc", ".mjpeg", ".mjpg"}  # fmt: skip
NOT_VIDEO = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg draws text files as if they were films
WITHOUT_TIMES = {"h264", "hevc", "mjpeg", "mpjpeg", "jpeg_pipe"}  # bare streams, for which FFmpeg guesses a rate
MISSING_END_S = 0.5  # a file that ends this much before its header says is cut off


def check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise AfootError(f"{path}: the file is empty")
    except OSError as error:
        raise AfootError(f"{path}: {error.strerror}") from None


class Still:
    """A picture file, turned as its EXIF data says."""

    frames, duration_s, expected_s, truncated = 1, 0.0, 0.0, False

    def __init__(self, path: Path, clockwise: int = 0) -> None:
        check_file(path)
        try:
            image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
        except cv2.error:
            image = None
        if image is None or image.size > 3 * MAX_PIXELS:
            raise AfootError(f"{path}: not a picture that can be read, of at most {MAX_PIXELS} pixels")
        pixels = av.VideoFrame.from_ndarray(image.astype(np.uint8, copy=False), "bgr24")
        self._picture = Picture(0, 0.0, pixels, clockwise, VideoReformatter(), alone=True)

    def __iter__(self) -> Iterator[Picture]:
        yield self._picture


class Video:
    """Iterate once. `frames`, `duration_s` and `truncated` are final after that."""

    def __init__(self, path: Path, clockwise: int = 0, fps: float = 30) -> None:
        check_file(path)
        self._path, self._clockwise, self._step_s = path, clockwise, 1 / fps
        try:  # the whitelist keeps a playlist from reaching the network
            self._container = av.open(path, container_options={"protocol_whitelist": "file"})
        except av.FFmpegError:
            raise AfootError(f"{path}: not a video, or cut off before its index was written") from None
        videos = self._container.streams.video
        if not videos or not videos[0].codec_context or self._container.format.name in NOT_VIDEO:
            self._container.close()
            raise AfootError(f"{path}: not a video")
        self._stream = videos[0]
        self._stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        self._stream.codec_context.thread_count = 1
        self.frames, self.duration_s, self.truncated = 0, 0.0, False
        self.expected_s = self._stated_duration_s()

    def __iter__(self) -> Iterator[Picture]:
        reformatter, t_s, previous_s = VideoReformatter(), -self._step_s, None
        timed = self._container.format.name not in WITHOUT_TIMES
        with self._container:
            for pixels in self._decode():
                if timed and pixels.time is not None:
                    if previous_s is not None and pixels.time > previous_s:  # else the stamps began again
                        self._step_s = pixels.time - previous_s
                    previous_s = pixels.time
                t_s = t_s + self._step_s if self.frames else 0.0
                self.frames, self.duration_s = self.frames + 1, t_s + self._step_s
                clockwise = (self._clockwise - 90 * round(pixels.rotation / 90)) % 360
                yield Picture(self.frames - 1, t_s, pixels, clockwise, reformatter)
                if timed and pixels.duration and pixels.time_base:
                    self.duration_s = t_s + max(self._step_s, float(pixels.duration * pixels.time_base))
        if not self.frames:
            raise AfootError(f"{self._path}: no frame in it can be decoded")
        self.truncated |= timed and self.duration_s < self.expected_s - MISSING_END_S

    def _decode(self) -> Iterator[av.VideoFrame]:
        try:
            for packet in self._container.demux(self._stream):
                if packet.size:  # damage in the middle is skipped; at the end, it is a cut
                    self.truncated = packet.is_corrupt
                try:
                    yield from self._stream.decode(packet)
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
