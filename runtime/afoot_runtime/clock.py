"""The live clock."""

import threading
import time


class Clock:
    """Seconds since 1970 that never run backwards, so that setting the system's clock back delays no alert."""

    def __init__(self) -> None:
        self._offset_s = time.time() - time.monotonic()
        self._lock = threading.Lock()

    def __call__(self) -> float:
        with self._lock:
            steady_s = time.monotonic()
            self._offset_s = max(self._offset_s, time.time() - steady_s)
            return steady_s + self._offset_s
