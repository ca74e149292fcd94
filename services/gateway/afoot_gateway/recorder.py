"""Puts what the gateway hears into the history, and keeps that within its limits."""

import logging
import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo

from afoot_gateway.diary import Diary
from afoot_gateway.history import History
from afoot_gateway.replays import Replays
from afoot_proto.activities import Activities, CheckResult
from afoot_proto.incidents import Incident
from afoot_proto.mobility import Assessment, Habit
from afoot_proto.observations import Postures
from afoot_runtime.service import NotNowError
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

SAVE_EVERY_S, PRUNE_EVERY_S = 30.0, 3600.0


class Recorder:
    """What cannot be written, as on a full disk, raises `NotNowError`."""

    def __init__(self, history: History) -> None:
        self._history, self._diary, self.replays = history, Diary(), Replays()
        self._saved_s = self._pruned_s = -math.inf
        self.problem: str | None = None

    def hear(self, message: Postures | Activities) -> None:
        self._diary.hear(message)
        if isinstance(message, Postures):
            self.replays.hear(message)

    def save(self, message: Incident | Assessment | CheckResult | Habit, zone: tzinfo | None) -> None:
        with self._storing():
            if isinstance(message, Incident):
                self._history.save_incident(message)
            elif isinstance(message, Habit):
                self._history.save_habit(datetime.fromtimestamp(message.t_s, zone).date(), message)
            else:
                self._history.save_result(message)

    def tick(self, t_s: float, settings: Settings) -> None:
        self._diary.count(t_s, settings.zone)
        if t_s - self._saved_s >= SAVE_EVERY_S:
            self._saved_s = t_s
            self.save_diary()
        if t_s - self._pruned_s >= PRUNE_EVERY_S:
            self._pruned_s = t_s
            with self._storing():
                self._history.prune(settings.keep_days, settings.zone)
        self._save_replays(t_s)

    def save_diary(self) -> None:
        """What cannot be written stays in the diary."""
        with suppress(NotNowError), self._storing():
            self._history.save_time(*self._diary.unsaved())
            self._diary.saved()
            if self._history.thin():
                self._saved_s = -math.inf  # the next batch goes with the next tick

    def forget(self) -> None:
        self._diary, self.replays = Diary(), Replays()
        self._history.delete_all()

    def finish(self) -> None:
        self.save_diary()
        with suppress(NotNowError):
            self._save_replays(math.inf)

    def _save_replays(self, t_s: float) -> None:
        for name, body in self.replays.finish(t_s):
            with self._storing():
                self._history.save_replay(name, body)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if not self.problem:
                log.error("cannot store the history (%s)", error)
            self.problem = f"cannot store the history ({error})"
            raise NotNowError from None
        self.problem = None
