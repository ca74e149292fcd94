"""Posts to one webhook until it confirms. Each has its own thread, so that a dead one delays no other."""

import logging
import threading
from collections.abc import Callable

import httpx

from afoot_alerts.notices import Delivery
from afoot_runtime import urls
from afoot_runtime.errors import AfootError
from afoot_runtime.metrics import DELIVERIES

log = logging.getLogger(__name__)
logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs whole URLs

TIME_OUT = httpx.Timeout(6.0, connect=4.0)
FIRST_RETRY_S, LONGEST_RETRY_S = 1.0, 4.0  # with the time-outs, under 15 s from one try to the next


class Courier(threading.Thread):
    def __init__(self, url: str, confirmed: Callable[[Delivery], None]) -> None:
        super().__init__(name=urls.redacted(url), daemon=True)
        try:
            self._url = httpx.URL(urls.spellings(url)[0] if urls.scheme(url) in ("http", "https") else "")
        except (httpx.InvalidURL, ValueError):
            self._url = httpx.URL()
        if not self._url.host:
            raise AfootError("notify: each address must be a valid http:// or https:// URL")
        self._confirmed = confirmed
        self._pending: list[Delivery] = []
        self._wake = threading.Event()
        self._stopping = False
        self._problem: str | None = None

    def send(self, delivery: Delivery) -> None:
        self._pending.append(delivery)
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()

    def run(self) -> None:
        retry_s = FIRST_RETRY_S
        while True:
            self._wake.wait(retry_s if self._pending else None)
            self._wake.clear()
            if self._stopping:
                return
            try:
                self._round()
            except Exception as error:  # whatever it is, keep trying; its text may hold the URL
                self._failed(type(error).__name__)
            retry_s = min(2 * retry_s, LONGEST_RETRY_S) if self._pending else FIRST_RETRY_S

    def _round(self) -> None:
        """An incident's events keep their order, but one that is refused holds up no other incident."""
        refused = set()
        with httpx.Client(timeout=TIME_OUT) as client:
            for delivery in list(self._pending):
                if delivery.incident in refused:
                    continue
                with client.stream("POST", self._url, json=delivery.payload()) as reply:
                    if not reply.is_success:
                        refused.add(delivery.incident)
                        self._failed(f"status {reply.status_code}")
                        continue
                DELIVERIES.labels("confirmed").inc()
                log.info("%s confirmed the %s", self.name, delivery.event)
                self._problem = None
                self._pending.remove(delivery)
                self._confirmed(delivery)

    def _failed(self, problem: str) -> None:
        DELIVERIES.labels("failed").inc()
        if problem != self._problem:
            log.warning("could not post to %s (%s); trying again until it works", self.name, problem)
        self._problem = problem
