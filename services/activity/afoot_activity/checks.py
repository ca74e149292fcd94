"""Whether an expected activity is happening, for the whole home: requests and a daily schedule in, verdicts out."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo

from afoot_proto.activities import Activities, CheckRequest, CheckResult, Verdict
from afoot_proto.incidents import Tick
from afoot_proto.observations import Postures
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Expected

LOOK_S, LOOKS = 10.0, 3
MIN_VISIBLE_S = 3  # with a skeleton for fewer seconds, "not seen" would claim more than is known
LATE_S = 300.0  # a daily check that was slept through for longer is not made up for
MAX_OPEN = 100  # beyond these, the oldest gets its verdict early
REMEMBERED = 1000  # ids, against a request that is delivered twice


@dataclass
class _Check:
    request: CheckRequest
    visible: set[int] = field(default_factory=set)  # the seconds in which a skeleton was seen
    others: Counter[str] = field(default_factory=Counter)
    seen_at: str | None = None


class Checks:
    """`activities` are the names that the model can say; `zone` is the home's, or none for the server's."""

    def __init__(
        self, activities: Sequence[str], expected: Sequence[Expected] = (), zone: tzinfo | None = None
    ) -> None:
        self.activities, self.zone = tuple(activities), zone
        self._expected = [(each, self.known(each.activity)) for each in expected]
        self._open: list[_Check] = []
        self._heard: deque[str] = deque(maxlen=REMEMBERED)
        self._tick_s = math.inf

    def known(self, activity: str) -> str:
        """The model's spelling of a name. One that it lacks raises `AfootError`, as a request for it does."""
        if (name := "_".join(activity.lower().split())) not in self.activities:
            raise AfootError(f"no activity is named {activity[:40]!r}; the model knows {', '.join(self.activities)}")
        return name

    def __call__(self, message: Activities | Postures | Tick | CheckRequest, ahead_s: float = 0) -> list[CheckResult]:
        """Ticks run the schedule and end the looks, so a verdict comes with every camera off too.

        `ahead_s` is how far a tick is ahead of the system's clock, by which the schedule goes.
        """
        if isinstance(message, CheckRequest):
            self._begin(message)
        elif isinstance(message, Tick):
            for request in self._scheduled(message.t_s, ahead_s):
                self._begin(request)
        else:
            for check in self._open:
                if check.request.camera in (None, message.camera) and message.t_s >= check.request.t_s:
                    self._observe(check, message)
        now_s = message.t_s if isinstance(message, Tick) else -math.inf
        done = [
            check
            for index, check in enumerate(self._open)
            if check.seen_at is not None
            or now_s - check.request.t_s >= LOOKS * LOOK_S
            or index < len(self._open) - MAX_OPEN
        ]
        self._open = [check for check in self._open if check not in done]
        return [self._result(check, message.t_s) for check in done]

    def _begin(self, request: CheckRequest) -> None:
        self.known(request.activity)
        if request.id not in self._heard:
            self._heard.append(request.id)
            self._open.append(_Check(request))

    def _scheduled(self, t_s: float, ahead_s: float) -> Iterator[CheckRequest]:
        until_s = t_s - ahead_s
        since_s, self._tick_s = max(min(self._tick_s, until_s - 1), until_s - LATE_S), until_s
        today = datetime.fromtimestamp(until_s, self.zone).date()
        for day in (today - timedelta(1), today):  # a time that the clocks skip can come after midnight
            for each, activity in self._expected:
                if since_s < datetime.combine(day, each.at, self.zone).timestamp() <= until_s:
                    name = "-".join(filter(None, (f"{day}T{each.at:%H%M%S}", activity, each.camera)))
                    yield CheckRequest(name, activity, t_s, each.camera, each.ask)

    def _observe(self, check: _Check, message: Activities | Postures) -> None:
        if message.t_s - check.request.t_s > LOOKS * LOOK_S:
            return
        if isinstance(message, Postures):
            if any(person.seen for person in message.people):
                check.visible.add(int(message.t_s))
            return
        spans = [*message.people, *(span for span in message.ended if span.until_s > check.request.t_s)]
        check.others.update(span.activity for span in spans)
        if self.known(check.request.activity) in check.others:
            check.seen_at = message.camera

    def _result(self, check: _Check, t_s: float) -> CheckResult:
        request, activity = check.request, self.known(check.request.activity)
        looks = min(LOOKS, max(0, int((t_s - request.t_s) / LOOK_S)) + 1)
        if check.seen_at is not None:
            return CheckResult(request.id, activity, "seen", request.t_s, t_s, check.seen_at, looks)
        verdict: Verdict = "not_seen" if len(check.visible) >= MIN_VISIBLE_S else "not_visible"
        instead = next((name for name, _ in check.others.most_common(1)), None)
        return CheckResult(request.id, activity, verdict, request.t_s, t_s, request.camera, looks, instead, request.ask)
