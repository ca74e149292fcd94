"""The in-memory bus, and the thread that runs a service on it."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any

from afoot_proto.incidents import Tick
from afoot_runtime.metrics import DROPPED, FAILURES, HANDLED, HANDLING_SECONDS

log = logging.getLogger(__name__)

MAX_WAITING = 512
TICK_S = 0.25
STALLED_S = 30.0

Handler = Callable[[Any], Iterable[object]]


class Bus:
    def __init__(self) -> None:
        self._subscribers: dict[type, list[Callable[[Any], None]]] = {}

    def subscribe(self, deliver: Callable[[Any], None], *kinds: type) -> None:
        """`deliver` runs in the publisher's thread, so it must not wait."""
        for kind in kinds:
            self._subscribers.setdefault(kind, []).append(deliver)

    def publish(self, message: object) -> None:
        for deliver in self._subscribers.get(type(message), ()):
            deliver(message)


class Service(threading.Thread):
    """Hands each message to `handle`, and publishes what that returns. With a clock, it hands over ticks too."""

    def __init__(self, name: str, bus: Bus, handle: Handler, clock: Callable[[], float] | None = None) -> None:
        super().__init__(name=name, daemon=True)
        self._bus, self._work, self._clock = bus, handle, clock
        self._waiting: OrderedDict[Hashable, object] = OrderedDict()
        self._arrival = threading.Condition()
        self._serials = count()
        self._stopping = False
        self._well_s = time.monotonic()

    @property
    def healthy(self) -> bool:
        return self.is_alive() and time.monotonic() - self._well_s < STALLED_S

    def put(self, message: object, key: Hashable = None) -> None:
        """A message takes the place of a waiting one with the same key. When too many wait, the oldest goes."""
        with self._arrival:
            if key in self._waiting:
                DROPPED.labels(self.name).inc()
            self._waiting[next(self._serials) if key is None else key] = message
            if len(self._waiting) > MAX_WAITING:
                self._waiting.popitem(last=False)
                DROPPED.labels(self.name).inc()
            self._arrival.notify()

    def stop(self) -> None:
        """Finish what is waiting, then end."""
        with self._arrival:
            self._stopping = True
            self._arrival.notify()
        self.join(5)

    def run(self) -> None:
        failing = False
        while not self._stopping or self._waiting:
            with self._arrival:
                self._arrival.wait_for(lambda: self._waiting or self._stopping, TICK_S if self._clock else 5)
                message = self._waiting.popitem(last=False)[1] if self._waiting else None
            if message is None and self._clock:
                message = Tick(self._clock())
            if message is not None:
                failing = not self._step(message, quiet=failing)
            if not failing:
                self._well_s = time.monotonic()

    def _step(self, message: object, quiet: bool) -> bool:
        try:
            with HANDLING_SECONDS.labels(self.name).time():
                for result in self._work(message):
                    self._bus.publish(result)
        except Exception:  # one bad message must not end the watch
            FAILURES.labels(self.name).inc()
            if not quiet:
                log.exception("%s failed on a %s message", self.name, type(message).__name__)
            return False
        HANDLED.labels(self.name).inc()
        return True
