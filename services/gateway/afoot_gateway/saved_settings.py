"""What the page has saved. The gateway is its only writer, and sends it whole to the other services."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from afoot_gateway.history import History
from afoot_proto.home import PageSettings
from afoot_proto.schemas import adapter
from afoot_runtime.bus import Bus
from afoot_runtime.database import as_json
from afoot_runtime.settings import Settings

NOTE = "settings"


class SavedSettings:
    def __init__(self, history: History, file: Settings, copy: PageSettings, bus: Bus) -> None:
        """`copy` is what the services last got. It stands in if the database was lost, so that watching goes on."""
        self._history, self.file, self._bus, self._lock = history, file, bus, threading.Lock()
        stored = history.note(NOTE)
        self.page: PageSettings = adapter(PageSettings).validate_json(stored) if stored else copy
        if not stored:
            self.change(lambda page: replace(page, link_key=page.link_key or secrets.token_urlsafe(32)))

    def change(self, edit: Callable[[PageSettings], PageSettings]) -> None:
        """Raises `ValueError` if the result is not valid."""
        with self._lock:
            # A time, not a count: after a restore, a count would come round again with other content.
            page = replace(edit(self.page), revision=max(time.time_ns() // 1_000_000, self.page.revision + 1))
            Settings().over(page)
            self._history.save_note(NOTE, as_json(page))
            self.page = page
            self._bus.publish(page)
