"""Sends on one channel until it confirms. Each has its own thread, so that a dead one delays no other."""

import logging
import threading
from collections.abc import Callable

from afoot_alerts.channels import Channel, attempt
from afoot_alerts.notices import Delivery, Payload
from afoot_runtime.metrics import DELIVERIES

log = logging.getLogger(__name__)

FIRST_RETRY_S = 1.0
MAX_WAITING = 500  # beyond these, an address that has long been dead loses the oldest incidents that are over


class Courier(threading.Thread):
    def __init__(
        self, channel: Channel, payload: Callable[[Delivery], Payload | None], done: Callable[[Delivery], None]
    ) -> None:
        """`payload` gives none for what is no longer worth sending."""
        super().__init__(name=channel.name, daemon=True)
        self.channel, self._payload, self._done = channel, payload, done
        self._pending: list[Delivery] = []
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._stopping = False
        self.problem: str | None = None

    @property
    def waiting(self) -> int:
        return len(self._pending)

    def has(self, incident: str) -> bool:
        with self._lock:
            return any(each.incident == incident for each in self._pending)

    def send(self, delivery: Delivery) -> None:
        """Its incident goes to the front, before old news that a channel which was down has missed."""
        with self._lock:
            self._pending.append(delivery)
            self._pending.sort(key=lambda each: each.incident != delivery.incident)
            stale = self._stale()
        for each in stale:
            self._finish(each)
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def run(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self._stopping:
            self._wake.clear()
            with self._lock:
                first = next(iter(self._pending), None)
            if not first:
                self._wake.wait()
            elif self._deliver(first):
                retry_s = FIRST_RETRY_S
            else:
                self._wake.wait(retry_s)
                retry_s = min(2 * retry_s, self.channel.longest_retry_s)

    def _deliver(self, delivery: Delivery) -> bool:
        """An incident's events keep their order, but one that is refused holds up no other incident."""
        if payload := self._payload(delivery):
            problem = attempt(self.channel, payload)
            DELIVERIES.labels("failed" if problem else "confirmed").inc()
            if not problem:
                log.info("%s confirmed the %s", self.name, delivery.event)
            elif problem != self.problem:
                log.warning("could not send to %s (%s); trying again until it works", self.name, problem)
            self.problem = problem
            if problem:
                with self._lock:
                    self._pending.sort(key=lambda each: each.incident == delivery.incident)
                return False
        self._finish(delivery)
        return True

    def _stale(self) -> list[Delivery]:
        if len(self._pending) <= MAX_WAITING:
            return []
        endings = (each for each in self._pending if each.event == "resolved")
        oldest = min(endings, key=lambda each: each.due_s, default=None)
        return [each for each in self._pending if oldest and each.incident == oldest.incident]

    def _finish(self, delivery: Delivery) -> None:
        self._done(delivery)
        with self._lock:
            self._pending = [each for each in self._pending if each is not delivery]
