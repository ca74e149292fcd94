"""What the services say of themselves, about once a second."""

from dataclasses import dataclass

from afoot_proto.incidents import Incident
from afoot_proto.limits import Seconds

SERVICES = ("capture", "keypoints", "pose", "activity", "alerts", "gateway")
EYES = ("capture", "keypoints", "pose")  # without any one of these, no room is watched
FRESH_S = 5.0  # older news than this is stale


@dataclass(frozen=True, slots=True)
class Heartbeat:
    service: str
    instance: str  # new at each start
    t_s: Seconds
    problem: str | None = None
    settings_revision: int = 0  # of the page's settings that it has
    dropped: int = 0  # frames that it had no time for, since its last heartbeat


@dataclass(frozen=True, slots=True)
class Snooze:
    camera: str | None  # none: the whole home
    until_s: Seconds


@dataclass(frozen=True, slots=True)
class ChannelStatus:
    name: str  # the URL's scheme, and for a webhook its host
    contact: str | None
    waiting: int
    problem: str | None


@dataclass(frozen=True, slots=True)
class Situation:
    """From the alerts service. A service that has just started learns all that it needs from one."""

    t_s: Seconds
    incidents: tuple[Incident, ...]  # the open ones
    closed: tuple[str, ...] = ()  # ids of those that a user has closed, and pose still reports
    snoozes: tuple[Snooze, ...] = ()
    away: bool = False
    channels: tuple[ChannelStatus, ...] = ()
    stores: bool = True  # false while incidents cannot be written to disk

    def __post_init__(self) -> None:
        if any(each.kind == "on_floor" and not (each.how and each.place) for each in self.incidents):
            raise ValueError("an open on_floor incident says how and where")
