"""No movement anywhere in the home for too long. Only daytime in which some room is watched counts."""

import math
from datetime import time

from afoot_alerts.modes import Modes
from afoot_alerts.troubles import Findings, subject_of, trouble
from afoot_proto.observations import Postures
from afoot_runtime.settings import NoMovement

SUBJECT = subject_of("no_movement")
JUST_NOW_S = 3.0
STORED_STEP_S = 60.0
MAX_TICK_S = 5.0  # a longer one is a jump of the clock


class Stillness:
    def __init__(self, rule: NoMovement, modes: Modes, t_s: float) -> None:
        self._rule, self._modes, self._t_s, self._moved_s = rule, modes, t_s, modes.still_since_s or t_s
        self._still_s, self._seen_s, self._moved = modes.still_s, -math.inf, False

    def hear(self, postures: Postures) -> None:
        if any(person.seen for person in postures.people):
            self._modes.see_someone(self._t_s, self._t_s - self._seen_s)
            self._seen_s = self._t_s
        if any(postures.t_s - person.moved_s < JUST_NOW_S for person in postures.people):
            self._moved = True

    def findings(self, t_s: float, watching: bool, time_of_day: time) -> Findings:
        modes, limit_s = self._modes, 3600 * self._rule.hours
        passed_s, self._t_s = min(t_s - self._t_s, MAX_TICK_S), t_s
        if afresh := self._moved or modes.away_s is not None or SUBJECT in modes.dismissed or not limit_s:
            self._still_s, self._moved_s, self._moved = 0, t_s, False
        elif watching and self._is_day(time_of_day):
            self._still_s += passed_s
        modes.still_s = self._still_s // STORED_STEP_S * STORED_STEP_S
        modes.still_since_s = self._moved_s if modes.still_s else None
        if afresh:
            return Findings(t_s, (), frozenset([SUBJECT]))
        due = self._still_s >= limit_s
        return Findings(t_s, (trouble("no_movement", None, "", self._moved_s, t_s),) if due else (), frozenset())

    def _is_day(self, now: time) -> bool:
        starts, ends = self._rule.day_starts, self._rule.day_ends
        return starts <= now < ends if starts < ends else not ends <= now < starts
