"""All of the services in one process, on the in-memory bus."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from afoot.assembly import Assembly
from afoot_alerts.post_office import check_addresses
from afoot_capture.hints import NO_HINTS, Hints
from afoot_capture.realsense.library import library
from afoot_runtime.bus import MemoryBus
from afoot_runtime.settings import Settings
from afoot_runtime.urls import REALSENSE


@contextmanager
def watching(settings: Settings, hints: Hints = NO_HINTS, pictures: bool = True) -> Iterator[Assembly]:
    """Watch while the block lasts. `pictures` is false if there will only be skeletons."""
    with ExitStack() as running:
        check_addresses(settings)  # mistakes are refused before anything starts
        afoot = Assembly(settings, MemoryBus(), running, together=True, hints=hints)
        afoot.opened = {camera: afoot.open_source(camera) for camera in settings.cameras.values()}
        if any(REALSENSE.fullmatch(camera.source) for camera in settings.cameras.values()):
            library()
        serve = afoot.gateway()
        afoot.pose()
        afoot.alerts()  # before any model is fetched: what is already due must not wait for that
        afoot.activity()
        if pictures:
            afoot.keypoints()
        afoot.capture()
        serve()
        yield afoot
