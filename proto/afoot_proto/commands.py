"""What people ask of the services, and what those answer. A reply has the id of what it answers."""

from dataclasses import dataclass, field
from typing import Literal

from afoot_proto.home import Camera
from afoot_proto.incidents import Incident
from afoot_proto.limits import Seconds, Whole

Action = Literal[
    "acknowledge", "resolve", "false_alarm", "fine", "help", "snooze", "away", "home", "test", "forget"
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Command:
    """To the alerts service. Obeying one twice changes nothing."""

    id: str
    action: Action
    t_s: Seconds
    incident: str | None = None  # without one, `acknowledge` and `fine` apply to all that are open
    camera: str | None = None  # for `snooze` and `help`; without one, the whole home
    person: Whole | None = None  # who asks for `help`
    by: str = ""  # who gave the command, or how
    seconds: Seconds = 0  # how long to `snooze`; 0 ends it
    contact: str | None = None  # whom to `test`; without one, everyone


@dataclass(frozen=True, slots=True)
class CameraTest:
    """To capture: try to get a picture from a camera that is not saved yet."""

    id: str
    camera: Camera


@dataclass(frozen=True, slots=True)
class SnapshotRequest:
    id: str
    camera: str


@dataclass(frozen=True, slots=True)
class Snapshot:
    id: str
    t_s: Seconds
    jpeg_base64: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    id: str
    problem: str | None = None
    details: tuple[str, ...] = ()
    incident: Incident | None = None  # as the command has left it, if that changed it
