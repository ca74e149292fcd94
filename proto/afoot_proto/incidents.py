"""Incidents: the reasons to tell the family."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Literal

from afoot_proto.boxes import Box
from afoot_proto.limits import Number, Seconds, Whole
from afoot_proto.observations import Descent

Kind = Literal["on_floor", "camera_offline", "service_stalled", "no_movement", "help_requested"]
Event = Literal["alert", "reminder", "acknowledged", "resolved", "question"]
Ending = Literal["rose", "mistaken", "closed", "false_alarm", "recovered"]

TECHNICAL: tuple[Kind, ...] = ("camera_offline", "service_stalled")


@dataclass(frozen=True, slots=True)
class Incident:
    """The whole incident, sent again with a higher revision on each change."""

    id: str
    kind: Kind
    start_s: Seconds
    due_s: Seconds
    camera: str | None = None
    service: str | None = None  # the one that has stalled, or "broker"
    cause: str = ""  # what is wrong with the camera or service, or how help was asked for
    person: Whole | None = None
    how: Descent | None = None
    doubtful: bool = False
    place: Box | None = None  # in picture fractions
    numbers: dict[str, Number] = field(default_factory=dict)
    asked_s: Seconds | None = None  # when the person was asked whether they are all right
    answer: Literal["fine", "help"] | None = None
    held_s: Seconds = 0  # their answer holds the alert until then
    alert_s: Seconds | None = None
    told: tuple[str, ...] = ()  # the contacts who have been told, in order
    told_s: Seconds | None = None  # when the last of them was
    reminded_s: Seconds | None = None
    acknowledged_s: Seconds | None = None
    acknowledged_by: str = ""
    end_s: Seconds | None = None
    outcome: Ending | None = None
    closed_by: str = ""
    still_down: bool = False  # it was closed while someone was still seen on the floor
    revision: Whole = 1

    @property
    def fell(self) -> bool:
        return self.how == "fell"

    def reason(self, now_s: float, start: str) -> str:
        """A line for the family. `start` names the starting time."""
        length = duration((now_s if self.end_s is None else self.end_s) - self.start_s)
        match self.kind:
            case "on_floor":
                doubt = " (doubtful: it may be a bed or sofa)" if self.doubtful else ""
                story = f"{DESCENTS[self.how]} at {start}, on the floor for {length}{doubt}{ANSWERS[self.answer]}"
            case "help_requested":
                story = f"asked for help at {start}" + (f" ({self.cause})" if self.cause else "")
            case "no_movement":
                story = f"no movement seen since {start}, for {length}"
            case _ if self.end_s is None:
                story = f"{self.cause}, since {start}"
            case _:
                story = f"out of order from {start}, for {length} ({self.cause})"
        return story + OUTCOMES[self.outcome]


HEADINGS = {
    "on_floor": "Someone is on the floor",
    "help_requested": "Someone is calling for help",
    "no_movement": "Nobody has moved for a long time",
    "camera_offline": "A camera cannot see",
    "service_stalled": "Afoot is not working properly",
}
DESCENTS = {"fell": "fell", "lay_down": "lay down", "found_lying": "found lying", "sat_down": "sat down", None: "down"}
ANSWERS = {None: "", "fine": ", said they were fine", "help": ", asked for help"}
OUTCOMES = {
    None: "",
    "rose": ", then got up",
    "mistaken": "; on a closer look, not so",
    "closed": ", then closed",
    "false_alarm": ", then closed as a false alarm",
    "recovered": ", then back to normal",
}


@dataclass(frozen=True, slots=True)
class Tick:
    t_s: Seconds


def duration(seconds: float) -> str:
    seconds = max(0, round(seconds))
    return f"{seconds} s" if seconds < 120 else f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"


def time_of_day(t_s: float, now_s: float, zone: tzinfo | None) -> str:
    """With the date, unless that is today's."""
    then, now = (datetime.fromtimestamp(each, zone) for each in (t_s, now_s))
    return f"{then:%H:%M}" if then.date() == now.date() else f"{then:%H:%M} on {then.day} {then:%b}"


def rfc3339(t_s: float) -> str:
    return datetime.fromtimestamp(t_s, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
