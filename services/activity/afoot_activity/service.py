"""The activity service: activities and habits for each camera, checks for the home, and live mobility tests."""

import math
from collections.abc import Iterator

from afoot_activity.checks import Checks
from afoot_activity.core import ActivityCore
from afoot_activity.mobility.assessor import Assessor
from afoot_activity.mobility.habits import Habits
from afoot_activity.mobility.live import LiveTest
from afoot_activity.model import load_model
from afoot_proto.activities import Activities, CheckRequest, Repertoire
from afoot_proto.commands import Reply
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.mobility import TestRequest
from afoot_proto.observations import Postures
from afoot_runtime.clock import Clock
from afoot_runtime.errors import AfootError
from afoot_runtime.service import Service
from afoot_runtime.settings import Settings

REPERTOIRE_S = 3.0


class ActivityService(Service):
    name = "activity"
    hears = Postures, CheckRequest, TestRequest

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._model, self._assessor, self._clock = load_model(settings.models), Assessor(), clock
        self._checks = Checks(self._model.activities, settings.expected)
        self._cameras: dict[str, tuple[ActivityCore, Habits]] = {}
        self._test: LiveTest | None = None
        self._said_s = -math.inf

    def configure(self, settings: Settings, page: PageSettings) -> None:
        self._checks.zone = settings.zone
        self._cameras = {
            name: self._cameras.get(name) or (ActivityCore(self._model), Habits()) for name in settings.cameras
        }

    def __call__(self, message: object) -> Iterator[object]:
        match message:
            case Postures() if message.camera in self._cameras:
                yield from self._see(message)
            case Tick():
                yield from self._checks(message, self._clock.ahead_s)
                if self._test:
                    yield from self._test.tick(message.t_s)
                if message.t_s - self._said_s >= REPERTOIRE_S:
                    self._said_s = message.t_s
                    yield Repertoire(self._model.activities)
            case CheckRequest():
                try:
                    yield from (*self._checks(message), Reply(message.id))
                except AfootError as error:
                    yield Reply(message.id, str(error))
            case TestRequest():
                if self._test:  # one at a time: a new one ends the last
                    yield from self._test.finish(self._clock())
                self._test = None if message.stop else LiveTest(message, self._assessor, self._clock())
                yield Reply(message.id)

    def _see(self, postures: Postures) -> Iterator[object]:
        core, habits = self._cameras[postures.camera]
        yield from self._checks(postures)
        if self._test:
            self._test.see(postures)
        for said in core(postures):
            if not isinstance(said, Activities):
                yield said
                continue
            if said.people or said.ended:
                yield from (said, *self._checks(said))
            yield from habits(postures, said)
