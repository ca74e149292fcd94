"""Every setting, with its default. `settings_file` reads and checks them; it is apart because it is slow to import."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from afoot_proto.boxes import Box


class _Section:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "coerce_numbers_to_str": True, "allow_inf_nan": False}


@dataclass(frozen=True)
class Zones(_Section):
    """Boxes in fractions of the picture, so that they fit at any resolution."""

    rest: tuple[Box, ...] = ()  # lying here is lying on furniture
    floor: tuple[Box, ...] = ()  # lying here is lying on the floor
    ignore: tuple[Box, ...] = ()  # never looked at

    def __post_init__(self) -> None:
        for left, top, right, bottom in (*self.rest, *self.floor, *self.ignore):
            if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
                raise ValueError("a zone is [left, top, right, bottom], in fractions of the picture from 0 to 1")


@dataclass(frozen=True)
class Camera(_Section):
    source: str = field(repr=False)
    rotate: Literal[0, 90, 180, 270] = 0  # degrees clockwise
    zones: Zones = Zones()


@dataclass(frozen=True)
class Delays(_Section):
    """How long someone is on the floor before the family is told."""

    fall_s: float = 10
    lying_s: float = 30
    sitting_s: float = 300

    def __post_init__(self) -> None:
        if min(self.fall_s, self.lying_s, self.sitting_s) < 0:
            raise ValueError("a delay cannot be negative")


@dataclass(frozen=True)
class Models(_Section):
    """ONNX files to use in place of the ones that come with Afoot."""

    posture: Path | None = None
    floor: Path | None = None


@dataclass(frozen=True)
class Settings(_Section):
    cameras: dict[str, Camera] = field(default_factory=dict)
    notify: tuple[str, ...] = field(default=(), repr=False)
    data_dir: Path = Path("afoot-data")
    host: str = "127.0.0.1"
    port: int = 8420
    delays: Delays = Delays()
    models: Models = Models()

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError("port must be from 0 to 65535")
