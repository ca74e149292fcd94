"""The keypoints service: one core for each camera, sharing the networks."""

import secrets
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from afoot_keypoints.backend import Backend, Batching
from afoot_keypoints.core import KeypointsCore
from afoot_keypoints.furniture.apart import survey_apart
from afoot_keypoints.models.catalogue import FURNITURE
from afoot_proto.boxes import Box
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.observations import Frame, Skeletons
from afoot_runtime.metrics import FRAMES_ANALYSED
from afoot_runtime.service import Service
from afoot_runtime.settings import Settings

OVERTAKEN_S = 2.0  # a frame that is further back than this comes from a clock that was set back


class KeypointsService(Service):
    name = "keypoints"
    hears = (Frame,)
    tick_s = 1.0

    def __init__(self, networks: Backend) -> None:
        self._networks = networks
        self._ignore: dict[str, tuple[Box, ...]] = {}
        self._cores: dict[str, tuple[KeypointsCore, str, float]] = {}  # each with its epoch and its last frame's time
        self._prepared: dict[str, Future[Skeletons]] = {}
        self._batching = networks if isinstance(networks, Batching) else None
        if self._batching:
            self.batch = self._batching.batch
            self._batching.warm_up()

    def configure(self, settings: Settings, page: PageSettings) -> None:
        before, self._ignore = self._ignore, {name: c.zones.ignore for name, c in settings.cameras.items()}
        self._cores = {name: kept for name, kept in self._cores.items() if before.get(name) == self._ignore.get(name)}

    def prepare(self, frames: Sequence[Frame]) -> None:
        if self._batching:
            outcomes = self._batching.together([partial(self._track, frame) for frame in frames])
            self._prepared = {frame.camera: outcome for frame, outcome in zip(frames, outcomes, strict=True)}

    def __call__(self, frame: Frame | Tick) -> list[Skeletons]:
        if isinstance(frame, Tick):
            return []
        prepared = self._prepared.pop(frame.camera, None)
        return [prepared.result() if prepared else self._track(frame)]

    def _track(self, frame: Frame) -> Skeletons:
        # Taken out while it runs, so that a core which fails begins afresh with the next frame.
        kept = self._cores.pop(frame.camera, None)
        core, epoch, _ = kept if kept and frame.t_s > kept[2] - OVERTAKEN_S else self._begin(frame)
        skeletons = replace(core(frame), epoch=epoch)
        self._cores[frame.camera] = core, epoch, frame.t_s
        FRAMES_ANALYSED.labels(frame.camera).inc()
        return skeletons

    def _begin(self, frame: Frame) -> tuple[KeypointsCore, str, float]:
        surveyor = survey_apart if FURNITURE.path.exists() else None
        core = KeypointsCore(self._networks, surveyor, self._ignore.get(frame.camera, ()))
        return core, secrets.token_hex(4), frame.t_s
