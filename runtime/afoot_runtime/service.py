"""What the runner expects of a service."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from afoot_proto.home import PageSettings
from afoot_runtime.settings import Settings


class NotNowError(Exception):
    """A durable message cannot be stored at present. It will be handed over again."""


@dataclass(frozen=True, slots=True)
class Confirmed:
    """Handed back to the publisher of a durable message once that can no longer be lost."""

    message: Any


class Service:
    """All of its methods are called from one thread. Besides what it hears, it gets a `Tick` every `tick_s`."""

    name: str
    hears: tuple[type, ...]
    tick_s = 0.25
    batch = 1  # the most frames that `prepare` takes

    @property
    def problem(self) -> str | None:
        return None

    def __call__(self, message: Any) -> Iterable[object]:
        """Return the messages to publish."""
        raise NotImplementedError

    def prepare(self, frames: Sequence[Any]) -> None:
        """Work on several cameras' frames at once. Each is then handed over as usual, for its results or its error."""

    def configure(self, settings: Settings, page: PageSettings) -> None:
        """Called before the first message, and when the page's settings change. `settings` includes those."""

    def close(self) -> None:
        pass
