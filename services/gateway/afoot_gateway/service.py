"""The gateway service: the core and the history, shared between the bus, HTTP and Home Assistant."""

import asyncio
import math
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, get_args

from afoot_gateway.core import GatewayCore, News
from afoot_gateway.history import History
from afoot_gateway.listeners import Listeners
from afoot_gateway.recorder import Recorder
from afoot_gateway.replies import FiguresReply, StateReply
from afoot_gateway.saved_settings import SavedSettings
from afoot_proto.activities import Activities, CheckResult, Repertoire
from afoot_proto.commands import Action, Command, Reply, Snapshot
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Incident, Tick
from afoot_proto.mobility import Assessment, Habit, TestProgress
from afoot_proto.observations import CameraHealth, Postures
from afoot_proto.status import Heartbeat, Situation
from afoot_runtime import metrics, page_copy
from afoot_runtime.bus import Bus
from afoot_runtime.clock import Clock
from afoot_runtime.service import Confirmed, NotNowError, Service
from afoot_runtime.settings import Settings

UNHEARD_S = 5.0

Finding = Assessment | CheckResult | Habit | TestProgress | Repertoire
Message = News | Finding | Incident | Reply | Snapshot | Confirmed


class GatewayService(Service):
    name = "gateway"
    hears = Postures, Activities, CameraHealth, Incident, Heartbeat, Situation, Reply, Snapshot, *get_args(Finding)

    def __init__(self, settings: Settings, bus: Bus, clock: Clock) -> None:
        self.history, self.clock, self._bus = History(settings.data_dir / "history.db"), clock, bus
        self.saved = SavedSettings(self.history, settings, page_copy.load(settings.data_dir), bus)
        self.listeners, self.on_state = Listeners(), list[Callable[[StateReply], None]]()
        self.on_check: list[Callable[[CheckResult], None]] = []
        self.activities: tuple[str, ...] = ()
        self.progress: tuple[TestProgress, float] | None = None  # of the latest test, and when it was heard
        self.on_unheard: list[Callable[[Command], None]] = []
        self._calls: dict[str, Command] = {}  # for help, which alerts has not confirmed yet
        self._core = GatewayCore(settings, clock(), self.history.still_open())
        self._recorder = Recorder(self.history)
        self._lock = threading.RLock()
        self._resent_s = self._forgotten_s = -math.inf
        self._revision: int | None = None

    @property
    def problem(self) -> str | None:
        return self._recorder.problem

    @contextmanager
    def core(self) -> Iterator[GatewayCore]:
        with self._lock:
            if self._revision != self.saved.page.revision:
                self._revision = self.saved.page.revision
                self._core.configure(self.saved.file.over(self.saved.page))
            yield self._core

    @property
    def settings(self) -> Settings:
        with self.core() as core:
            return core.settings

    def state(self) -> StateReply:
        with self.core() as core:
            return core.state()

    def incident(self, name: str) -> Incident | None:
        return self._core.incidents.get(name) or self.history.incident(name)

    def replay(self, incident: Incident) -> bytes | None:
        with self._lock:
            return self.history.replay(incident.id) or self._recorder.replays.so_far(incident)

    def command(self, action: Action, **details: Any) -> Command:
        return Command(secrets.token_hex(8), action, self.clock(), **details)

    def send(self, message: object) -> None:
        if isinstance(message, Command) and message.action == "help":
            self._calls[message.id] = message
        self._bus.publish(message)

    async def request(self, message: Any, timeout_s: float) -> Reply | Snapshot | None:
        with self.listeners.listening(Reply, Snapshot) as replies, suppress(TimeoutError):
            self.send(message)
            async with asyncio.timeout(timeout_s):
                while (reply := await replies.get()).id != message.id:
                    pass
                return reply
        return None

    def save_diary(self) -> None:
        with self._lock:
            self._recorder.save_diary()

    def forget(self) -> None:
        with self._lock:
            self._forgotten_s = self.clock()
            self._recorder.forget()

    def __call__(self, message: Message) -> list[PageSettings]:
        with self.core() as core:
            try:
                return self._hear(core, message)
            finally:
                if core.has_changed():
                    self._announce(core.state())
                if isinstance(message, Reply | Snapshot):
                    self.listeners.tell(message)

    def close(self) -> None:
        with self._lock:
            self._recorder.finish()
        self.history.close()

    def _hear(self, core: GatewayCore, message: Message) -> list[PageSettings]:
        if isinstance(message, News):
            for event in core.hear(message):
                self.listeners.tell(event)
        elif isinstance(message, Reply):
            self._calls.pop(message.id, None)
        match message:
            case Incident() as incident:
                self._take(incident, durably=True)
            case Reply(incident=Incident() as incident):
                self._take(incident)
            case Situation():
                for incident in (*message.incidents, *core.orphans()):
                    self._take(incident)
            case Postures() if message.camera in core.settings.cameras:
                self._recorder.hear(message)
                metrics.LATENCY_SECONDS.observe(self.clock() - message.t_s)
                if self.listeners.wants(FiguresReply):
                    self.listeners.tell(FiguresReply.of(message))
            case Activities() if message.camera in core.settings.cameras:
                self._recorder.hear(message)
            case Assessment() | Habit():
                self._recorder.save(message, core.settings.zone)
            case CheckResult():
                self._recorder.save(message, core.settings.zone)
                for tell in self.on_check:
                    tell(message)
            case TestProgress():
                self.progress = message, self.clock()
            case Repertoire():
                self.activities = message.activities
            case Tick():
                self._pass_on_unheard(message.t_s)
                self._recorder.tick(message.t_s, core.settings)
            case Heartbeat() if (
                message.settings_revision != self.saved.page.revision and self.clock() - self._resent_s > 0.5
            ):
                self._resent_s = self.clock()
                return [self.saved.page]
        return []

    def _take(self, incident: Incident, durably: bool = False) -> None:
        """Incidents come by several ways, and in any order. The durable one waits until it is stored."""
        known = self.incident(incident.id)
        if (incident.end_s or math.inf) < self._forgotten_s:
            return
        if not known:
            self._recorder.replays.begin(incident)
        if not known or (incident.revision, bool(incident.end_s)) > (known.revision, bool(known.end_s)):
            self._core.take(incident)
        elif not durably:
            return
        with suppress(*(() if durably else (NotNowError,))):
            self._recorder.save(incident, self._core.settings.zone)

    def _pass_on_unheard(self, t_s: float) -> None:
        for call in [each for each in self._calls.copy().values() if t_s - each.t_s > UNHEARD_S]:
            del self._calls[call.id]
            for pass_on in self.on_unheard:
                pass_on(call)

    def _announce(self, state: StateReply) -> None:
        metrics.OPEN_INCIDENTS.set(len(state.incidents))
        self.listeners.tell(state)
        for tell in self.on_state:
            tell(state)
