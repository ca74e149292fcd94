"""Calls an outside monitor each minute, so that it can notice when the whole server is down."""

import logging
import math
import threading

import httpx

from afoot_alerts.channels import UndeliveredError, Webhook

log = logging.getLogger(__name__)

PERIOD_S = 60.0


class Pulse:
    def __init__(self, url: str) -> None:
        self._monitor = Webhook(url)
        self._beaten_s, self._failing = -math.inf, False

    def tick(self, t_s: float) -> None:
        if t_s - self._beaten_s >= PERIOD_S:
            self._beaten_s = t_s
            threading.Thread(target=self._call, daemon=True).start()

    def _call(self) -> None:
        try:
            self._monitor.request("GET")
            failing = False
        except (httpx.HTTPError, UndeliveredError):
            failing = True
        if failing and not self._failing:
            log.warning("the monitor at %s does not take the heartbeat", self._monitor.name)
        self._failing = failing
