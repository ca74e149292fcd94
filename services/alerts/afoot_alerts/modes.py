"""What the alerts service remembers besides incidents."""

from dataclasses import dataclass, field

from afoot_proto.limits import LATEST_S
from afoot_proto.status import Snooze

MAX_SNOOZE_S = 12 * 3600
LEAVING_S = 600.0  # after choosing "away", people may take this long to go
EMPTY_S = 60.0  # a home that has been empty for this long has been left
REMEMBERED_COMMANDS = 100


def later(t_s: float, seconds: float) -> float:
    """A delay that is set to a huge number, to mean never, must still give a time that can be stored."""
    return min(t_s + seconds, LATEST_S)


@dataclass
class Modes:
    snoozes: list[Snooze] = field(default_factory=list)
    away_s: float | None = None  # since when
    still_s: float = 0  # daytime without movement, to the minute
    still_since_s: float | None = None
    dismissed: list[str] = field(default_factory=list)  # troubles that a user closed, until they have mended
    obeyed: list[str] = field(default_factory=list)  # the latest commands' ids
    alerted: dict[str, list[str]] = field(default_factory=dict)  # for each open incident, the addresses' hashes

    def snooze(self, camera: str | None, t_s: float, seconds: float) -> None:
        """Ending the whole home's ends each room's too."""
        self.snoozes = [each for each in self.snoozes if each.camera != camera and (camera is not None or seconds)]
        if seconds:
            self.snoozes.append(Snooze(camera, later(t_s, min(seconds, MAX_SNOOZE_S))))

    def snoozed_until_s(self, camera: str | None) -> float:
        return max((each.until_s for each in self.snoozes if each.camera in (None, camera)), default=0)

    def expire(self, t_s: float) -> None:
        self.snoozes = [each for each in self.snoozes if each.until_s > t_s]

    def see_someone(self, t_s: float, unseen_for_s: float) -> None:
        if self.away_s is not None and (unseen_for_s >= EMPTY_S or t_s - self.away_s >= LEAVING_S):
            self.away_s = None

    def is_new(self, command: str) -> bool:
        if command in self.obeyed:
            return False
        self.obeyed = [*self.obeyed, command][-REMEMBERED_COMMANDS:]
        return True
