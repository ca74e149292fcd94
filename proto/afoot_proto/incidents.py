"""What the alerts service says, and what it is told."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from afoot_proto.boxes import Box
from afoot_proto.observations import Descent, Outcome

Kind = Literal["on_floor"]
Event = Literal["alert", "acknowledged", "resolved"]


@dataclass(frozen=True, slots=True)
class Incident:
    """The whole incident, sent again with a higher revision on each change."""

    id: str
    kind: Kind
    camera: str
    person: int
    how: Descent
    doubtful: bool
    place: Box  # in picture fractions
    numbers: dict[str, float]
    start_s: float
    due_s: float
    alert_s: float | None = None
    acknowledged_s: float | None = None
    end_s: float | None = None
    outcome: Outcome | Literal["closed"] | None = None
    revision: int = 1

    @property
    def fell(self) -> bool:
        return self.how == "fell"

    def reason(self, now_s: float, start: str | None = None) -> str:
        """A line for the family. `start` names the starting time; by default it is the local time of day."""
        start = start or f"{datetime.fromtimestamp(self.start_s):%H:%M}"
        seconds = max(0, round((now_s if self.end_s is None else self.end_s) - self.start_s))
        length = f"{seconds} s" if seconds < 120 else f"{seconds // 60} min"
        doubt = " (doubtful: it may be a bed or sofa)" if self.doubtful else ""
        return f"{DESCENTS[self.how]} at {start}, on the floor for {length}{doubt}{OUTCOMES[self.outcome]}"


DESCENTS = {"fell": "fell", "lay_down": "lay down", "found_lying": "found lying", "sat_down": "sat down"}
OUTCOMES = {None: "", "rose": ", then got up", "mistaken": "; on a closer look, not so", "closed": ", then closed"}


@dataclass(frozen=True, slots=True)
class Tick:
    t_s: float


@dataclass(frozen=True, slots=True)
class Command:
    action: Literal["acknowledge", "resolve"]
    incident: str
    t_s: float


def rfc3339(t_s: float) -> str:
    return datetime.fromtimestamp(t_s, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
