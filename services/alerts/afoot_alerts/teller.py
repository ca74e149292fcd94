"""The rules, with the ledger and the post office around them."""

import logging
import math
from collections.abc import Iterable

from afoot_alerts import notices
from afoot_alerts.core import REMEMBERED_ENDINGS, AlertsCore
from afoot_alerts.escalation import Change
from afoot_alerts.ledger import Ledger
from afoot_alerts.notices import Delivery
from afoot_alerts.post_office import PostOffice, addresses, check_addresses
from afoot_alerts.watchdog import Watchdog
from afoot_proto.commands import Command, Reply
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Incident, Tick, time_of_day
from afoot_proto.observations import CameraHealth, Postures
from afoot_proto.status import Heartbeat
from afoot_runtime import metrics
from afoot_runtime.clock import Clock
from afoot_runtime.service import Confirmed, Service
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

WAKING_S = 2.0  # after a start, to hear of those who got up meanwhile before alerting
DAY_S = 86400.0
KEEP_ENDED_DAYS = 7

Message = Postures | CameraHealth | Heartbeat | Command | Confirmed | Tick


class Teller(Service):
    """Keeps incidents and tells of them: what the alerts service and its deputy have in common."""

    def __init__(self, settings: Settings, clock: Clock, services: Iterable[str], all_start: bool) -> None:
        check_addresses(settings)
        self._settings, self._clock, self._ledger = settings, clock, Ledger(settings.data_dir / f"{self.name}.db")
        self._core = AlertsCore(settings.delays, self._ledger.recent(REMEMBERED_ENDINGS), self._ledger.modes())
        for incident in self._core.open.values():  # the clock may have been set back since
            clock.observe(max(incident.start_s, incident.reminded_s or 0))
        if self._core.open:
            self._core.quiet_until_s = clock() + WAKING_S
        self._watchdog = Watchdog(self.name, list(services), settings.delays.silence_s, clock(), all_start)
        self._post = PostOffice(self._ledger, clock, self._core.modes.alerted)
        self._outgoing: list[object] = [*self._ledger.unpublished()]
        self._replies: list[object] = []  # they wait until what they answer is stored
        self._tidied_s = -math.inf
        metrics.OUTBOX.labels(self.name).set_function(lambda: sum(each.waiting for each in self._post.status()))

    @property
    def problem(self) -> str | None:
        return self._ledger.problem

    def configure(self, settings: Settings, page: PageSettings) -> None:
        self._post.configure(settings, page.link_key)
        self._settings, self._core.contacts = settings, [contact.name for contact in settings.contacts]
        now_s = self._clock()
        self._send(list(self._post.catch_up(self._core.open.values(), now_s)), [], now_s)

    def __call__(self, message: Message) -> list[object]:
        now_s = message.t_s if isinstance(message, Tick) else self._clock()
        changes = self._decide(message, now_s)
        incidents = {change.incident.id: change.incident for change in changes}
        self._tell(changes, incidents.values(), now_s)
        outgoing, self._outgoing = [*self._outgoing, *incidents.values()], []
        if self._replies and not self.problem:
            outgoing, self._replies = outgoing + self._replies, []
        return outgoing

    def close(self) -> None:
        self._post.stop()
        self._ledger.close()

    def _tell(self, changes: list[Change], to_store: Iterable[Incident], now_s: float) -> None:
        self._send([each for change in changes for each in self._post.address(change, now_s)], to_store, now_s)
        for change in changes:
            self._log(change, now_s)

    def _send(self, deliveries: list[Delivery], to_store: Iterable[Incident], now_s: float) -> None:
        modes = self._core.modes
        for name in modes.alerted.keys() - self._core.open.keys():
            del modes.alerted[name]
        self._ledger.record(to_store, deliveries, modes, now_s)
        self._post.send(deliveries)  # even if the disk is full

    def _decide(self, message: Message, now_s: float) -> list[Change]:
        match message:
            case Confirmed():
                self._ledger.mark_published(message.message)
            case Tick():
                if now_s - self._tidied_s >= DAY_S:
                    self._tidied_s = now_s
                    self._ledger.forget(now_s - DAY_S * min(KEEP_ENDED_DAYS, self._settings.keep_days))
                return self._core(self._watchdog.findings(now_s))
            case Command():
                if message.action == "forget":
                    self._ledger.forget(message.t_s, scrub=True)
                return self._obey(message, now_s)
            case _:
                self._watchdog.hear(message)
        return []

    def _obey(self, command: Command, now_s: float) -> list[Change]:
        changes = self._core(command, now_s)
        if command.action == "help" or command.incident is None or self._core.knows(command.incident):
            changed = [each.incident for each in changes if each.incident.id in (command.incident, command.id)]
            self._replies.append(Reply(command.id, incident=changed[-1] if changed else None))
        return changes

    def _log(self, change: Change, now_s: float) -> None:
        incident, settings = change.incident, self._settings
        if change.to and change.event:
            log.warning("%s", notices.message(incident, change.event, now_s, settings))
            if not addresses(settings):
                log.error("NOBODY HAS BEEN TOLD of this: there is no contact, and no 'notify' address")
        elif incident.kind == "on_floor" and (incident.revision == 1 or incident.end_s is not None):
            log.info(
                "%s: %s", incident.camera, incident.reason(now_s, time_of_day(incident.start_s, now_s, settings.zone))
            )
