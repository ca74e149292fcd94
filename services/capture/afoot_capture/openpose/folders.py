"""A finished folder of OpenPose's files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from afoot_capture.hints import Hints
from afoot_capture.openpose.files import NAME, is_frame_file, read_people
from afoot_capture.openpose.reader import Reader
from afoot_proto.observations import Skeletons
from afoot_runtime.errors import AfootError

STUDIED = 500  # files, evenly spread
MAX_DURATION_S = 1e9

Numbered = list[tuple[int, Path]]


def videos_in(folder: Path) -> list[Numbered]:
    """The files of each video whose name starts some files' names, in order."""
    videos: dict[str, dict[int, Path]] = {}
    try:
        for path in folder.iterdir():
            name = NAME.fullmatch(path.name)
            if name and (other := videos.setdefault(name["video"], {}).setdefault(int(name["frame"]), path)) != path:
                raise AfootError(f"{path}: {other.name} has the same frame number")
    except OSError as error:
        raise AfootError(f"{folder}: {error.strerror}") from None
    return [sorted(files.items()) for _, files in sorted(videos.items()) if any(map(is_frame_file, files.values()))]


def read_folder(folder: Path, hints: Hints) -> list["OpenPoseRecording"]:
    if not (videos := videos_in(folder)):
        raise AfootError(f"{folder}: no file in it is like OpenPose's NAME_000000000000_keypoints.json")
    return [OpenPoseRecording(files, hints) for files in videos]


def sample(paths: Sequence[Path]) -> list[np.ndarray] | None:
    """The people in some of the files; none if not one of those can be read."""
    frames = []
    for path in paths[:: 1 + len(paths) // STUDIED]:
        with suppress(AfootError):
            frames.append(read_people(path))
    return [joints for people in frames for joints in people] if frames else None


class OpenPoseRecording:
    """Iterate once. A number without a file is a frame that was skipped."""

    def __init__(self, files: Numbered, hints: Hints) -> None:
        self._files, self._fps, self._reader = files, hints.fps, Reader(files[0][1].parent, hints)
        self.frames, self.truncated = files[-1][0] - files[0][0] + 1, False
        self.duration_s = self.expected_s = self.frames / hints.fps
        if self.duration_s > MAX_DURATION_S:
            raise AfootError(f"{files[-1][1]}: its frame number is years after that of {files[0][1].name}")
        people = sample([path for _, path in files])
        self._reader.study(read_people(files[0][1]) if people is None else people)  # the first says what is wrong

    def __iter__(self) -> Iterator[Skeletons]:
        for number, path in self._files:
            try:
                people = read_people(path)
            except AfootError as error:
                self._reader.skip(error)
                self.truncated = True  # unless a good file follows
                continue
            frame = number - self._files[0][0]
            self.frames, self.duration_s, self.truncated = frame + 1, (frame + 1) / self._fps, False
            yield self._reader.skeletons(people, frame, frame / self._fps)
