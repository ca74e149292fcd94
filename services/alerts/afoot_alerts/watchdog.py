"""Silence is an alert. One cause makes one: a lost broker hides the services, and a lost service the cameras."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from afoot_alerts.troubles import Findings, subject_of, trouble
from afoot_proto.incidents import Kind
from afoot_proto.observations import CameraHealth, Postures
from afoot_proto.status import EYES, FRESH_S, Heartbeat

BROKER = "broker"
MENDED_S = 10.0  # what comes and goes more often than this is one trouble
JUMP_S = 5.0  # between two ticks: the clock was set forward, or this machine slept


@dataclass
class _Watched:
    kind: Kind
    name: str
    good_s: float  # the last sign of it working
    heard: bool = False
    cause: str | None = None
    bad_since_s: float = math.inf
    well_since_s: float = math.inf


class Watchdog:
    def __init__(self, own: str, services: Collection[str], silence_s: float, t_s: float, all_start: bool) -> None:
        """`all_start`: a service that has never spoken is missed too. The echo of `own` tests the broker."""
        self._own, self._silence_s, self._t_s, self._all_start = own, silence_s, t_s, all_start
        self._mended_s = min(MENDED_S, max(silence_s, FRESH_S))
        self._broker, self._minds_broker = _Watched("service_stalled", BROKER, t_s), BROKER in services
        self._services = {name: _Watched("service_stalled", name, t_s) for name in services if name != BROKER}
        self._cameras: dict[str, _Watched] = {}

    @property
    def sees(self) -> bool:
        """Whether any room is being watched."""
        return any(self._is_fresh(each) and each.cause is None for each in self._cameras.values())

    def watch_cameras(self, names: Collection[str]) -> None:
        self._cameras = {name: self._cameras.get(name) or _Watched("camera_offline", name, self._t_s) for name in names}

    def hear(self, message: Heartbeat | CameraHealth | Postures) -> None:
        if isinstance(message, Heartbeat):
            if service := self._broker if message.service == self._own else self._services.get(message.service):
                service.heard, service.cause = True, message.problem
                if service is self._broker or not message.problem:
                    service.good_s = self._t_s
        elif camera := self._cameras.get(message.camera):
            camera.heard = True
            if isinstance(message, Postures):
                camera.good_s = camera.good_s if camera.cause else self._t_s
                return
            if message.problem and message.expected:
                camera.good_s = self._t_s
            elif message.problem and not camera.cause:  # a frozen picture is noticed long after it began
                camera.good_s = min(
                    camera.good_s, self._t_s - min(message.t_s - message.since_s, self._silence_s + MENDED_S)
                )
            camera.cause = message.problem

    def findings(self, t_s: float) -> Findings:
        everything = self._broker, *self._services.values(), *self._cameras.values()
        gap_s, self._t_s = t_s - self._t_s, t_s
        for each in everything:
            if gap_s > JUMP_S:
                each.good_s, each.bad_since_s = each.good_s + gap_s, each.bad_since_s + gap_s
            each.well_since_s = min(each.well_since_s, t_s) if self._is_fresh(each) else math.inf
            if not self._is_fresh(each):
                each.bad_since_s = min(each.bad_since_s, each.good_s)
            elif self._has_mended(each):
                each.bad_since_s = math.inf
        mended = {subject_of(each.kind, each.name) for each in everything if self._has_mended(each)}
        troubles = [
            trouble(each.kind, each.name, self._cause(each), each.bad_since_s, t_s)
            for each in self._suspects()
            if not self._is_fresh(each) and t_s - each.bad_since_s >= self._patience_s(each)
        ]
        return Findings(t_s, tuple(troubles), frozenset(mended))

    def _is_fresh(self, watched: _Watched) -> bool:
        return watched.heard and self._t_s - watched.good_s < FRESH_S

    def _has_mended(self, watched: _Watched) -> bool:
        return self._t_s - watched.well_since_s >= self._mended_s

    def _suspects(self) -> list[_Watched]:
        """Those with no excuse: all that they depend on has been working for long enough for them to come back."""
        if not self._has_mended(self._broker):
            return [self._broker] if self._minds_broker else []
        well = {name for name, service in self._services.items() if self._has_mended(service)}
        services = [each for each in self._services.values() if each.heard or self._all_start]
        return services + [each for each in self._cameras.values() if well >= ({"capture"} if each.cause else {*EYES})]

    def _patience_s(self, watched: _Watched) -> float:
        """A whole server takes longer to start than one part does to restart."""
        return self._silence_s * (1 if watched.heard else 2)

    def _cause(self, watched: _Watched) -> str:
        if watched is self._broker:
            return "the message broker is not working"
        if watched.kind == "camera_offline":
            return watched.cause or "its frames are not being analysed"
        return f"the {watched.name} service {watched.cause or 'does not answer'}"
