"""One service in this process, on RabbitMQ."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from afoot.assembly import Assembly
from afoot_capture.hints import Hints
from afoot_proto.status import SERVICES
from afoot_runtime.broker.bus import BrokerBus
from afoot_runtime.broker.link import broker_parameters
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings
from afoot_runtime.status_server import serve_status

log = logging.getLogger(__name__)


@contextmanager
def serving(name: str, settings: Settings, hints: Hints) -> Iterator[Assembly]:
    host, ports = _status_address(name, settings)
    with ExitStack() as running:
        bus = BrokerBus(broker_parameters())
        running.callback(bus.close)
        afoot = Assembly(settings, bus, running, together=False, hints=hints)
        if serve := getattr(afoot, name)():
            serve()

        def problem() -> str | None:
            return next(filter(None, [*(each.problem for each in afoot.runners), bus.problem]), None)

        log.info("The %s service is running. Its metrics are on port %d", name, serve_status(host, ports, problem))
        yield afoot


def _status_address(name: str, settings: Settings) -> tuple[str, list[int]]:
    """By default each service has its own port after the gateway's. A second worker takes any that is free."""
    if not (given := os.environ.get("AFOOT_METRICS")):
        return "127.0.0.1", [settings.port and settings.port + 1 + SERVICES.index(name), 0]
    host, _, port = given.rpartition(":")
    if not (host and port.isdecimal()):
        raise AfootError("AFOOT_METRICS must look like 127.0.0.1:9420")
    return host, [int(port)]
