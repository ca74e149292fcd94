"""The alerts service, and its deputy."""

import logging
import threading
from dataclasses import dataclass
from datetime import datetime

from afoot_alerts.core import AlertsCore
from afoot_alerts.escalation import Change
from afoot_alerts.post_office import addresses, send_test
from afoot_alerts.pulse import Pulse
from afoot_alerts.stillness import Stillness
from afoot_alerts.teller import Message, Teller
from afoot_alerts.troubles import moot
from afoot_alerts.watchdog import BROKER
from afoot_proto.activities import CheckResult
from afoot_proto.commands import Command, Reply
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.observations import CameraHealth, Postures
from afoot_proto.status import SERVICES, Heartbeat, Situation
from afoot_runtime import metrics
from afoot_runtime.bus import Bus
from afoot_runtime.clock import Clock
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

SITUATION_S = 0.9
TEST_LASTS_S = 30.0  # nobody is waiting for the answer to an older request


class AlertsService(Teller):
    name = "alerts"
    hears = Postures, CameraHealth, Heartbeat, Command, CheckResult

    def __init__(self, settings: Settings, clock: Clock, bus: Bus, all_start: bool = True) -> None:
        super().__init__(settings, clock, [BROKER, *(name for name in SERVICES if name != self.name)], all_start)
        self._bus, self._stillness = bus, Stillness(settings.no_movement, self._core.modes, clock())
        self._pulse = Pulse(settings.heartbeat_url) if settings.heartbeat_url else None
        self._said, self._alone = Situation(0, ()), False

    def configure(self, settings: Settings, page: PageSettings) -> None:
        super().configure(settings, page)
        self._watchdog.watch_cameras(settings.cameras)
        metrics.CHANNELS.labels(self.name).set(len(addresses(settings)))
        was_alone, self._alone = self._alone, not addresses(settings)
        if self._alone and not was_alone:
            log.warning("NOBODY WILL BE TOLD of an alert: add a contact on the page, or 'notify' to the settings")

    def __call__(self, message: Message | CheckResult) -> list[object]:
        if isinstance(message, CheckResult):
            if message.ask:
                self._post.ask(message)
            return []
        outgoing, now_s, modes = super().__call__(message), self._clock(), self._core.modes
        if isinstance(message, Postures):
            metrics.DECISION_SECONDS.labels(message.camera).observe(now_s - message.t_s)
        if outgoing or now_s - self._said.t_s >= SITUATION_S:
            self._said = Situation(
                now_s,
                tuple(self._core.open.values()),
                self._core.closed,
                tuple(modes.snoozes),
                away=modes.away_s is not None,
                channels=self._post.status(),
                stores=not self._ledger.problem,
            )
            outgoing.insert(0, self._said)
        return outgoing

    def _decide(self, message: Message, now_s: float) -> list[Change]:
        changes = super()._decide(message, now_s)
        if isinstance(message, Postures):
            self._stillness.hear(message)
            changes += self._core(message, now_s)
        elif isinstance(message, Tick):
            changes += self._core(moot(self._core.open.values(), self._settings.cameras, now_s))
            local = datetime.fromtimestamp(now_s - self._clock.ahead_s, self._settings.zone).time()
            changes += self._core(self._stillness.findings(now_s, self._watchdog.sees, local))
            if self._pulse:
                self._pulse.tick(now_s)
        return changes

    def _obey(self, command: Command, now_s: float) -> list[Change]:
        if command.action == "test":
            if now_s - command.t_s < TEST_LASTS_S and self._core.modes.is_new(command.id):
                threading.Thread(target=self._test, args=[command], daemon=True).start()
            return []
        return super()._obey(command, now_s)

    def _test(self, command: Command) -> None:
        results = send_test(self._settings, self._clock(), command.contact)
        problem = "not all were sent" if any(problem for _, problem in results) else None
        lines = tuple(f"{name}: {problem or 'sent'}" for name, problem in results)
        self._bus.publish(Reply(command.id, problem if results else "there is nobody to tell", lines))


@dataclass(frozen=True, slots=True)
class Unheard:
    call: Command  # for help


class Deputy(Teller):
    """Runs beside the gateway, and tells of what the alerts service cannot: its own silence, and calls it missed."""

    name = "deputy"
    hears = Heartbeat, Command
    tick_s = 1.0

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(settings, clock, [AlertsService.name], all_start=True)

    def __call__(self, message: Message | Unheard) -> list[object]:
        if not isinstance(message, Unheard):
            return super().__call__(message)
        # Only the alert: the incident is the alerts service's to keep, once the command reaches it.
        stand_in, now_s = AlertsCore(self._settings.delays), self._clock()
        stand_in.contacts = self._core.contacts
        self._tell(stand_in(message.call, now_s), [], now_s)
        return []

    def _obey(self, command: Command, now_s: float) -> list[Change]:
        return super()._obey(command, now_s) if command.incident and self._core.knows(command.incident) else []
