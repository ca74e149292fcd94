"""The services' cores, called directly on a recording: as fast as it goes, and the same every time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path

from afoot.networks import ready_networks
from afoot.read_ahead import read_ahead
from afoot.results import Analysis, Collector
from afoot_activity.core import ActivityCore
from afoot_activity.model import load_model
from afoot_alerts.core import AlertsCore
from afoot_capture.hints import Hints
from afoot_capture.inputs import Recording, open_input, worth_analysing
from afoot_keypoints.backend import Backend
from afoot_keypoints.core import KeypointsCore
from afoot_keypoints.furniture.survey import WaitingSurveyor
from afoot_keypoints.models.catalogue import FURNITURE
from afoot_pose.core import PoseCore
from afoot_pose.models import load_models
from afoot_proto.activities import Activities
from afoot_proto.home import Camera, Layout
from afoot_proto.incidents import Tick
from afoot_proto.observations import Frame, Postures, Skeletons
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings

__all__ = ["AfootError", "Analysis", "Analyzer", "Step", "analyze"]

# A look for furniture costs as much as a hundred frames, so it waits until someone is down.
FIRST_SURVEY_S = 25.0
EVERY_FRAME_PATIENCE_S = 7.0  # when joints are the point, it also waits until an alert comes near


@dataclass(frozen=True, slots=True)
class Step:
    """One analysed frame."""

    source: str
    frame: Frame | None  # none when the input holds only skeletons
    skeletons: Skeletons
    postures: Postures
    expected_s: float  # the recording's length if it states one, else 0
    activities: Activities


class Analyzer:
    """Keeps the models loaded from one recording to the next. Each recording starts fresh."""

    def __init__(
        self,
        config: str | PathLike[str] | None = None,
        *,
        every_frame: bool = False,
        threads: int = 1,
        fps: float = 30,
        size: tuple[int, int] | None = None,
        layout: Layout | None = None,
        min_step_s: float = 0,
        decode_apart: bool = False,
        glances: bool = True,
    ) -> None:
        self._min_step_s, self._decode_apart, self._glances = min_step_s, decode_apart, glances
        self.settings = Settings()
        if config is not None:
            from afoot_runtime.settings_file import load_settings

            self.settings = load_settings(Path(config))
        if not (0 < fps <= 1000 and 1 <= threads <= 256):
            raise AfootError("fps must be above 0 and at most 1000, and threads from 1 to 256")
        self._every_frame, self._threads, self.hints = every_frame, threads, Hints(fps, size, layout)
        self._patience_s = min(EVERY_FRAME_PATIENCE_S, self.settings.delays.fall_s - 3) if every_frame else 0
        self._surveyor = WaitingSurveyor()
        self._models = load_models(self.settings.models)
        self._activity_model = load_model(self.settings.models)

    def __call__(
        self, path: str | PathLike[str], camera: str | None = None, on_step: Callable[[Step], None] | None = None
    ) -> Iterator[Analysis]:
        """One analysis for each recording in the file: a keypoints file can hold several."""
        settings = self.camera_for(path, camera)
        for recording in open_input(Path(path), self.hints.for_camera(settings)):
            yield self.run(fspath(path), recording, settings, on_step)

    def camera_for(self, path: str | PathLike[str], name: str | None) -> Camera:
        """Whose zones and rotation apply: the named camera's, the one's with this source, or the only one's."""
        cameras = self.settings.cameras
        if name is not None:
            if name not in cameras:
                raise AfootError(f"the settings have no camera named '{name}'")
            return cameras[name]
        own = [camera for camera in cameras.values() if Path(camera.source).absolute() == Path(path).absolute()]
        return next(iter(own or (cameras.values() if len(cameras) == 1 else ())), Camera(""))

    def run(
        self, source: str, recording: Recording, camera: Camera, on_step: Callable[[Step], None] | None = None
    ) -> Analysis:
        keypoints: KeypointsCore | None = None
        pose, alerts, collector = PoseCore(self._models, camera.zones), AlertsCore(self.settings.delays), Collector()
        activity = ActivityCore(self._activity_model)
        items = worth_analysing(recording, "", self._every_frame, self._min_step_s)
        for item in read_ahead(items) if self._decode_apart else items:
            if isinstance(item, Frame):
                keypoints = keypoints or self._keypoints(camera)
                frame, skeletons = item, keypoints(item)
            else:
                frame, skeletons = None, item
            changes = []
            while alerts.next_due_s < skeletons.t_s:  # between two frames
                changes += alerts(Tick(alerts.next_due_s))
            postures = pose(skeletons)
            changes += alerts(postures)
            for said in activity(postures):
                if isinstance(said, Activities):
                    collector.add_activities(activities := said)
                else:
                    changes += alerts(said)
            if keypoints and any(postures.t_s - stay.start_s >= self._patience_s for stay in postures.down):
                keypoints.hurry_survey()
            collector.add(postures, [change.incident for change in changes])
            if on_step:
                on_step(Step(source, frame, skeletons, postures, recording.expected_s, activities))
        collector.add_activities(activity.finish())
        return collector.finish(source, recording.duration_s, recording.frames, recording.truncated)

    @cached_property
    def _networks(self) -> Backend:
        return ready_networks(self.settings.keypoints, self._threads, self._glances)

    def _keypoints(self, camera: Camera) -> KeypointsCore:
        networks = self._networks
        surveyor = self._surveyor if FURNITURE.path.exists() else None
        return KeypointsCore(networks, surveyor, camera.zones.ignore, self._every_frame, FIRST_SURVEY_S)


def analyze(
    path: str | PathLike[str], config: str | PathLike[str] | None = None, *, every_frame: bool = False
) -> Analysis:
    """The postures, activities and incidents in one recording. Bad input raises `AfootError`."""
    first, *others = Analyzer(config, every_frame=every_frame)(path)
    if others:
        raise AfootError(f"{path} holds {1 + len(others)} recordings; use an Analyzer to get them all")
    return first
