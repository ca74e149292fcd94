"""What the activity service says, and what it is asked."""

from dataclasses import dataclass
from typing import Literal

from afoot_proto.limits import Seconds, Whole

Verdict = Literal["seen", "not_seen", "not_visible"]


@dataclass(frozen=True, slots=True)
class PersonActivity:
    person: Whole
    activity: str
    since_s: Seconds
    until_s: Seconds = 0  # as far as it is known to have lasted, which is about a second behind the message


@dataclass(frozen=True, slots=True)
class Activities:
    camera: str
    t_s: Seconds
    people: tuple[PersonActivity, ...]  # only those whose activity is recognised
    ended: tuple[PersonActivity, ...] = ()  # since the last message


@dataclass(frozen=True, slots=True)
class Repertoire:
    activities: tuple[str, ...]  # the names that the model can say


@dataclass(frozen=True, slots=True)
class CheckRequest:
    """Is someone doing this now? Hearing one twice changes nothing."""

    id: str
    activity: str
    t_s: Seconds
    camera: str | None = None  # without one, the whole home
    ask: bool = False  # ask the person if it is not seen


@dataclass(frozen=True, slots=True)
class CheckResult:
    id: str  # the request's
    activity: str
    verdict: Verdict
    start_s: Seconds
    t_s: Seconds
    camera: str | None  # where it was seen, or else the request's
    looks: Whole
    instead: str | None = None  # what was seen for longest, if not the activity
    ask: bool = False  # the person should be asked now

    @property
    def question(self) -> str:
        return f"Afoot expected to see you {self.activity.replace('_', ' ')} now. Are you all right?"
