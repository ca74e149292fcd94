"""Every setting, with its default and its line in docs/settings.md.

`settings_file` reads and checks them; it is apart because it is slow to import.
"""

import re
from dataclasses import dataclass, field, fields, replace
from datetime import time
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from afoot_proto.home import DEMO, DEMO_NAME, Camera, Contact, PageSettings, Section, Zones


@dataclass(frozen=True)
class Delays(Section):
    fall_s: float = 10
    """From a fall to the alert."""
    lying_s: float = 30
    """From lying down slowly, or being found lying."""
    sitting_s: float = 300
    """From sitting down on the floor, or crawling."""
    silence_s: float = 40
    """From a camera or service going [silent](alerts.md#silence). A reboot is over by then."""
    fine_s: float = 300
    """How long "I'm fine" holds an alert."""
    remind_s: float = 120
    """Between reminders."""
    next_contact_s: float = 180
    """Until the next contact is told too."""
    still_down_s: float = 1800
    """From "on my way" until reminders resume."""

    def __post_init__(self) -> None:
        if min(vars(self).values()) < 0:
            raise ValueError("a delay cannot be negative")
        if min(self.silence_s, self.remind_s) < 1:
            raise ValueError("silence_s and remind_s must be at least 1")


@dataclass(frozen=True)
class NoMovement(Section):
    hours: float = 6
    """Of daytime without movement, until an alert. 0 turns it off."""
    day_starts: time = time(8)
    """In the home's time zone."""
    day_ends: time = time(22)
    """Likewise."""

    def __post_init__(self) -> None:
        if self.hours < 0 or self.day_starts.tzinfo or self.day_ends.tzinfo:
            raise ValueError("hours cannot be negative, and times are written like 08:00")


@dataclass(frozen=True)
class Expected(Section):
    """An activity to look for each day."""

    activity: str
    """To [look for each day](activities.md#is-it-happening-now)."""
    at: time
    """The time of day."""
    camera: str | None = None
    """By default any."""
    ask: bool = False
    """Ask the person if it is not seen."""


@dataclass(frozen=True)
class Models(Section):
    """ONNX files to use in place of the ones that come with Afoot."""

    posture: Path | None = None
    """`svm`, which is the default, `fuzzy`, `pnn`, or an [ONNX file](models.md#training)."""
    floor: Path | None = None
    """An ONNX file in place of the built-in one."""
    activity: Path | None = None
    """Likewise."""


@dataclass(frozen=True)
class Network(Section):
    """What finds the joints. All but `backend` are OpenPose's."""

    backend: Literal["blazepose", "openpose"] = "blazepose"
    """Or [`openpose`](openpose.md), which the other keys need."""
    model: str = ""
    """`body25`, `coco` or an `.onnx` file. By default the first of those two that was imported."""
    device: str = ""
    """`cuda`, which is the default, `cuda:N` or `cpu`."""
    size: str = "656x368"
    """Each frame is fitted into this. Multiples of 16, from 64 to 1312; `496x368` suits 4:3 cameras."""
    batch: int | None = None
    """The most frames in one run, up to 16. By default 8 on a GPU, and 1 on a CPU, which gains nothing."""
    half: bool = True
    """Half precision, on a GPU."""

    def __post_init__(self) -> None:
        if self.backend != "openpose" and any(getattr(self, each.name) != each.default for each in fields(self)):
            raise ValueError("model, device, size, batch and half need 'backend: openpose'")
        if not re.fullmatch(r"|cpu|cuda(:[0-9]{1,2})?", self.device):
            raise ValueError("device is cuda, cuda:N or cpu")
        if self.model not in ("", "body25", "coco") and not self.is_file:
            raise ValueError("model is body25, coco, or the path of an .onnx file")
        if not re.fullmatch(r"[0-9]{2,4}x[0-9]{2,4}", self.size) or any(
            side % 16 or not 64 <= side <= 1312 for side in self.sides
        ):
            raise ValueError("size is WIDTHxHEIGHT, each a multiple of 16 from 64 to 1312")
        if self.batch is not None and not 1 <= self.batch <= 16:
            raise ValueError("batch is from 1 to 16")

    @property
    def is_file(self) -> bool:
        return self.model.lower().endswith(".onnx")

    @property
    def gpu(self) -> int | None:
        return None if self.device == "cpu" else int(self.device.partition(":")[2] or 0)

    @property
    def sides(self) -> tuple[int, int]:
        width, height = self.size.split("x")
        return int(width), int(height)


@dataclass(frozen=True)
class Settings(Section):
    cameras: dict[str, Camera] = field(default_factory=dict)
    notify: tuple[str, ...] = field(default=(), repr=False)
    """[Addresses](alerts.md#who-is-told) that are told of everything."""
    contacts: tuple[Contact, ...] = ()
    ask: tuple[str, ...] = field(default=(), repr=False)
    """Addresses that reach the person, for [questions](alerts.md#asking-first)."""
    name: str = ""
    """Of the person who lives there, for messages."""
    time_zone: str = ""
    """Such as `Europe/Lisbon`. By default the server's."""
    public_url: str = ""
    """The page's address from outside, for [links in alerts](alerts.md#answering-from-afar)."""
    heartbeat_url: str = field(default="", repr=False)
    """Gets a GET each minute while the alerts service runs."""
    mqtt_url: str = field(default="", repr=False)
    """For [Home Assistant](home-assistant.md)."""
    data_dir: Path = Path("afoot-data")
    """[What is stored](privacy.md#what-is-stored). A relative path starts from the settings file's folder."""
    host: str = "127.0.0.1"
    """Where the page and the API listen."""
    port: int = 8420
    """Likewise."""
    demo: bool = False
    """An animated skeleton plays while there is no camera. True under compose."""
    keep_days: int = 400
    """Of history."""
    delays: Delays = Delays()
    no_movement: NoMovement = NoMovement()
    expected: tuple[Expected, ...] = ()
    models: Models = Models()
    keypoints: Network = Network()

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError("port must be from 0 to 65535")
        if self.keep_days < 1:
            raise ValueError("keep_days must be at least 1")
        if len({contact.name for contact in self.contacts}) < len(self.contacts):
            raise ValueError("two contacts have the same name")
        if self.public_url and not re.fullmatch(r"(?i)https?://[\w.:\[\]-]+(/[\w./~%-]*)?", self.public_url, re.ASCII):
            raise ValueError("public_url is the page's address, such as https://afoot.example.org")
        if self.heartbeat_url and not re.match(r"(?i)https?://[^/]", self.heartbeat_url):
            raise ValueError("heartbeat_url starts with http:// or https://")
        if self.mqtt_url and not re.match(r"(?i)mqtts?://[^/]", self.mqtt_url):
            raise ValueError("mqtt_url starts with mqtt:// or mqtts://")
        try:
            _ = self.zone
        except (KeyError, ValueError, OSError):
            raise ValueError("time_zone is a name such as Europe/Lisbon") from None

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    def over(self, page: PageSettings) -> "Settings":
        """With what the page saved. These settings win; zones and contacts add up."""
        cameras = self.cameras | {name: camera for name, camera in page.cameras.items() if name not in self.cameras}
        cameras = cameras or ({DEMO_NAME: DEMO} if self.demo else {})
        named = {contact.name for contact in self.contacts}
        return replace(
            self,
            cameras={name: replace(c, zones=c.zones + page.zones.get(name, Zones())) for name, c in cameras.items()},
            contacts=(*self.contacts, *(contact for contact in page.contacts if contact.name not in named)),
            public_url=self.public_url or page.public_url,
            time_zone=self.time_zone or page.time_zone,
        )
