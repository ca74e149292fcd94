"""The thread that runs a service on a bus."""

import logging
import secrets
import threading
import time
from collections import Counter
from functools import partial
from itertools import repeat

from afoot_proto.catalogue import BY_KIND
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.status import Heartbeat
from afoot_runtime import metrics, page_copy
from afoot_runtime.bus import Bus, Letter, UnreadableError
from afoot_runtime.clock import Clock
from afoot_runtime.mailbox import Mailbox
from afoot_runtime.service import Confirmed, NotNowError, Service
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

HEARTBEAT_S = 1.0
STALLED_S = 30.0
FAILING = 3  # times in a row, on one type of message: once may be the message's fault
TIMEKEEPERS = ("capture", "alerts", "gateway")  # they stamp times, so their clocks must agree


def _next(now_s: float, period_s: float) -> float:
    return (now_s // period_s + 1) * period_s


class Runner(threading.Thread):
    def __init__(self, service: Service, settings: Settings, bus: Bus, clock: Clock) -> None:
        super().__init__(name=service.name, daemon=True)
        self._service, self._settings, self._bus, self._clock = service, settings, bus, clock
        self._instance = secrets.token_hex(6)
        self._mailbox: Mailbox[Letter] = Mailbox(self._count_dropped)
        self._postponed: list[Letter] = []
        self._failures: Counter[str] = Counter()
        self._dropped = 0
        self._stopping = threading.Event()
        self._ticked_s = self._failed_s = time.monotonic()
        self._page = page_copy.load(settings.data_dir)
        service.configure(settings.over(self._page), self._page)
        bus.subscribe(self.name, self._instance, (*service.hears, PageSettings), self._receive)
        metrics.QUEUE_DEPTH.labels(self.name).set_function(self._mailbox.__len__)
        metrics.SERVICE_HEALTHY.labels(self.name).set_function(lambda: self.problem is None)
        for counter in (metrics.DROPPED, metrics.FAILURES, metrics.UNREADABLE):
            counter.labels(self.name)  # so that the first one shows as a rise

    @property
    def stuck_s(self) -> float:
        return time.monotonic() - self._ticked_s

    @property
    def problem(self) -> str | None:
        if self.stuck_s > STALLED_S:
            return "has stalled"
        failing = [kind for kind, times in self._failures.copy().items() if times >= FAILING]
        if failing and time.monotonic() - self._failed_s < STALLED_S:
            return f"keeps failing on {failing[0]} messages"
        return self._service.problem

    def hand(self, message: object) -> None:
        """From the same process, past the bus."""
        self._mailbox.keep(Letter(lambda: message))

    def stop(self) -> None:
        self._stopping.set()
        self.join(5)

    def run(self) -> None:
        beat_s = due_s = 0.0
        while not self._stopping.is_set():
            if (now_s := time.monotonic()) >= due_s:
                # In step with the other services, as waking together is cheaper.
                self._ticked_s, due_s = now_s, _next(now_s, self._service.tick_s)
                self._handle(Letter(lambda: Tick(self._clock())))
                if now_s >= beat_s:
                    beat_s = _next(now_s, HEARTBEAT_S)
                    self._beat(self.problem)
                    while self._postponed:
                        self._mailbox.keep(self._postponed.pop(0))
            if letter := self._mailbox.take(due_s - time.monotonic()):
                if others := self._frames_to_go_with(letter):
                    self._handle_together([letter, *others])
                else:
                    self._handle(letter)
        self._beat("has been stopped")
        self._service.close()

    def _beat(self, problem: str | None) -> None:
        dropped, self._dropped = self._dropped, 0
        self._bus.publish(Heartbeat(self.name, self._instance, self._clock(), problem, self._page.revision, dropped))

    def _receive(self, letter: Letter) -> None:
        if letter.settle:
            self._mailbox.keep(letter)
        else:
            self._mailbox.put(letter, letter.camera)

    def _count_dropped(self, letter: Letter) -> None:
        metrics.DROPPED.labels(self.name).inc()
        if letter.camera is not None:
            self._dropped += 1
            metrics.FRAMES_DROPPED.labels(letter.camera).inc()

    def _frames_to_go_with(self, letter: Letter) -> list[Letter]:
        """Only those that already wait, one for each camera: batches grow with the load, and delay no frame."""
        if letter.camera is None or self._service.batch == 1:
            return []
        return self._mailbox.take_more(lambda other: other.camera not in (None, letter.camera), self._service.batch - 1)

    def _handle_together(self, letters: list[Letter]) -> None:
        start_s, frames = time.perf_counter(), list[object]()
        for letter in letters:
            try:
                frames.append(letter.open())
            except UnreadableError:
                pass
            except Exception:
                self._handle(letter)  # which fails again, and is counted
        self._service.prepare(frames)
        for frame in frames:
            self._handle(Letter(repeat(frame).__next__), start_s)

    def _handle(self, letter: Letter, start_s: float | None = None) -> None:
        start_s, kind, handled = start_s or time.perf_counter(), "", False
        try:
            kind = type(message := letter.open()).__name__
            self._hand_over(message)
        except UnreadableError:
            pass
        except NotNowError:
            self._postponed += [letter] if letter.settle else []
            return
        except Exception:  # one bad message must not end the watch
            metrics.FAILURES.labels(self.name).inc()
            self._failures[kind] += 1
            self._failed_s = time.monotonic()
            if self._failures[kind] == 1:
                log.exception("%s failed on a %s message", self.name, kind)
        else:
            handled = True
            del self._failures[kind]
            metrics.HANDLED.labels(self.name).inc()
            if kind in metrics.TIMED_MESSAGES:
                metrics.HANDLING_SECONDS.labels(self.name).observe(time.perf_counter() - start_s)
        if letter.settle:
            letter.settle(handled)

    def _hand_over(self, message: object) -> None:
        if isinstance(message, PageSettings):
            if message.revision != self._page.revision:
                self._service.configure(self._settings.over(message), message)
                self._page = message
                page_copy.save(self._settings.data_dir, message)
            return
        if isinstance(message, Heartbeat) and message.service in TIMEKEEPERS:
            self._clock.observe(message.t_s)
        for result in self._service(message):
            if BY_KIND[type(result)].keeper:
                self._bus.publish(result, partial(self._mailbox.keep, Letter(partial(Confirmed, result))))
            else:
                self._bus.publish(result, None)
