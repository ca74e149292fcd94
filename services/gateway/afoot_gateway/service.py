"""The gateway service: the core, shared between the bus and HTTP's listeners."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable

from afoot_gateway.core import GatewayCore
from afoot_gateway.replies import LyingDownReply, StateReply
from afoot_proto.incidents import Incident, Tick
from afoot_proto.observations import CameraHealth, Postures
from afoot_runtime.metrics import LATENCY_SECONDS, OPEN_INCIDENTS

MAX_UNREAD = 256  # a listener that falls this far behind loses its oldest events
Event = StateReply | LyingDownReply


class GatewayService:
    def __init__(self, core: GatewayCore, clock: Callable[[], float]) -> None:
        self._core, self.clock = core, clock
        self._lock = threading.Lock()
        self._listeners: dict[asyncio.Queue[Event], asyncio.AbstractEventLoop] = {}

    def __call__(self, message: Postures | CameraHealth | Incident | Tick) -> list[object]:
        with self._lock:
            for event in self._core(message):
                for queue, loop in self._listeners.items():
                    loop.call_soon_threadsafe(_offer, queue, event)
            OPEN_INCIDENTS.set(len(self._core.incidents))
        if isinstance(message, Postures):
            LATENCY_SECONDS.observe(self.clock() - message.t_s)
        return []

    def state(self) -> StateReply:
        with self._lock:
            return self._core.state()

    async def events(self) -> AsyncIterator[Event]:
        queue: asyncio.Queue[Event] = asyncio.Queue(MAX_UNREAD)
        with self._lock:
            queue.put_nowait(self._core.state())
            self._listeners[queue] = asyncio.get_running_loop()
        try:
            while True:
                yield await queue.get()
        finally:
            with self._lock:
                del self._listeners[queue]


def _offer(queue: asyncio.Queue[Event], event: Event) -> None:
    if queue.full():
        queue.get_nowait()
    queue.put_nowait(event)
