"""The parts of the settings that the page can change, and the message that carries them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from afoot_proto.boxes import Box
from afoot_proto.limits import Side

Layout = Literal["coco", "body25", "body25b", "mpi"]  # the orders in which OpenPose lists joints


class Section:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "coerce_numbers_to_str": True, "allow_inf_nan": False}


@dataclass(frozen=True)
class Zones(Section):
    """Boxes in fractions of the picture, so that they fit at any resolution."""

    rest: tuple[Box, ...] = ()
    """A trunk here is on furniture, and never alerts. For a bed or sofa that Afoot misses."""
    floor: tuple[Box, ...] = ()
    """A trunk lying here is on the floor, even in a `rest` zone. For a mat that Afoot takes for a bed."""
    ignore: tuple[Box, ...] = ()
    """Blacked out before anything looks. For a television, mirror or window."""

    def __post_init__(self) -> None:
        for left, top, right, bottom in (*self.rest, *self.floor, *self.ignore):
            if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
                raise ValueError("a zone is [left, top, right, bottom], in fractions of the picture from 0 to 1")

    def __add__(self, other: "Zones") -> "Zones":
        return Zones(self.rest + other.rest, self.floor + other.floor, self.ignore + other.ignore)


@dataclass(frozen=True)
class Camera(Section):
    source: str = field(repr=False)
    """A [source](commands.md#afoot-watch-source). Put it in quotes if it holds ` #` or `: `."""
    rotate: Literal[0, 90, 180, 270] = 0
    """90, 180 or 270 degrees clockwise, for a camera mounted on its side."""
    zones: Zones = Zones()
    goes_dark: bool = False
    """It has no night vision, so a dark or covered picture is not reported."""
    fps: float | None = None
    """In place of `--fps`, for a source that states no rate."""
    size: tuple[Side, Side] | None = None
    """In place of `--size`, as `[640, 480]`, for [OpenPose's files](openpose-files.md)."""
    layout: Layout | None = None
    """In place of `--layout`, likewise."""

    def __post_init__(self) -> None:
        if self.fps is not None and not 0.01 <= self.fps <= 1000:
            raise ValueError("fps must be from 0.01 to 1000")


DEMO_NAME, DEMO = "animated demo", Camera("demo://animation")


@dataclass(frozen=True)
class Contact(Section):
    name: str
    """Contacts are told one after another."""
    urls: tuple[str, ...] = field(repr=False)
    """Their [addresses](alerts.md#who-is-told)."""

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.urls:
            raise ValueError("a contact needs a name and at least one URL")


@dataclass(frozen=True)
class PageSettings:
    """All that was saved on the page. It holds secrets."""

    revision: int = 0
    cameras: dict[str, Camera] = field(default_factory=dict)
    zones: dict[str, Zones] = field(default_factory=dict)  # by camera, also for those in the settings file
    contacts: tuple[Contact, ...] = ()
    public_url: str = ""
    time_zone: str = ""
    link_key: str = field(default="", repr=False)  # signs the links in notifications
