"""Mobility tests, and what is measured of everyday movement."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Literal

from afoot_proto.limits import Items, Number, Pixel, Seconds, Within

Test = Literal["tug", "chair-stand", "gait"]
TESTS: tuple[Test, ...] = ("tug", "chair-stand", "gait")


@dataclass(frozen=True, slots=True)
class Phase:
    phase: str
    start_s: Number
    end_s: Number


@dataclass(frozen=True, slots=True)
class Sketch:
    """The person at a change of phase."""

    t_s: Number
    label: str
    joints: Annotated[tuple[tuple[Pixel, Pixel] | None, ...], Items(12, 12)]  # the skeleton's joints 2 to 13


@dataclass(frozen=True, slots=True)
class Trial:
    """Times are seconds from the recording's start, or from the request."""

    start_s: Number
    end_s: Number
    total_s: Number | None  # none unless it is complete
    phases: tuple[Phase, ...]
    numbers: dict[str, Number | None] = field(default_factory=dict)  # the test's own
    note: str = ""  # why it is incomplete, or why a number is missing
    curves: dict[str, tuple[Number | None, ...]] = field(default_factory=dict)  # each evenly from the start to the end
    sketches: tuple[Sketch, ...] = ()

    @property
    def complete(self) -> bool:
        return self.total_s is not None

    def to_json(self) -> dict[str, object]:
        """For users: without what is only drawn."""
        times = {"start_s": self.start_s, "end_s": self.end_s, "total_s": self.total_s, "complete": self.complete}
        return {**times, **self.numbers, "phases": list(map(asdict, self.phases)), "note": self.note or None}


@dataclass(frozen=True, slots=True)
class Assessment:
    id: str  # a live one has its request's
    test: Test
    t_s: Seconds  # when it was made
    source: str
    trials: tuple[Trial, ...]


@dataclass(frozen=True, slots=True)
class TestRequest:
    """Start watching a camera for a test, or with `stop`, give the result now."""

    id: str
    test: Test
    camera: str
    stop: bool = False
    height_m: Annotated[float, Within(0.1, 10)] | None = None


@dataclass(frozen=True, slots=True)
class TestProgress:
    id: str
    test: Test
    camera: str
    phase: str  # a trial's; or waiting, not_visible, finished
    count: int = 0  # rises or steps so far


@dataclass(frozen=True, slots=True)
class Habit:
    """One everyday walk, or one rise from a seat."""

    camera: str
    t_s: Seconds
    kind: Literal["cadence_per_min", "stand_up_s"]
    value: Number
