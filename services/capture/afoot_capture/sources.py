"""From a camera's settings to its pictures."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from afoot_capture.cameras import LiveCamera, is_camera
from afoot_capture.hints import NO_HINTS, Hints
from afoot_capture.inputs import files_in, open_input
from afoot_capture.openpose.files import is_frame_file
from afoot_capture.openpose.following import FollowedFolder
from afoot_capture.pictures import Picture
from afoot_capture.realsense.camera import DepthCamera
from afoot_proto.home import Camera
from afoot_proto.observations import Skeletons
from afoot_runtime.urls import REALSENSE

# Each iteration of these is one connection. It ends with an `AfootError` that says why, and holds no password.
Live = LiveCamera | DepthCamera | FollowedFolder
Source = Iterable[Picture | Skeletons]


def open_source(
    camera: Camera, clock: Callable[[], float], hints: Hints = NO_HINTS, data_dir: Path | None = None
) -> Source:
    """A recording that cannot be read is refused now. A camera is only tried once it is connected to."""
    hints = hints.for_camera(camera)
    if REALSENSE.fullmatch(camera.source):
        return DepthCamera(camera.source, camera.rotate, clock)
    if is_camera(camera.source):
        return LiveCamera(camera.source, camera.rotate, clock)
    if camera.source and _is_for_openpose(folder := Path(camera.source)):
        return FollowedFolder(folder, hints, clock, data_dir)
    files = files_in(camera.source)
    first = open_input(Path(files[0]), hints)

    def play() -> Iterator[Picture | Skeletons]:
        offset_s = 0.0
        for index, file in enumerate(files):
            for recording in open_input(Path(file), hints) if index else first:
                yield from (replace(item, t_s=offset_s + item.t_s) for item in recording)
                offset_s += recording.duration_s or 1 / hints.fps

    return play()


def _is_for_openpose(folder: Path) -> bool:
    """An empty folder may be waiting for it."""
    paths = list(folder.glob("[!.]*"))
    return folder.is_dir() and (not paths or any(map(is_frame_file, paths)))
