"""The live clock."""

import threading
import time

SLEW = 0.05  # a clock that is ahead loses this share of each second, which makes a 10 s delay half a second longer


class Clock:
    """Seconds since 1970 that never run backwards. When the system's clock is set back, this one waits for it."""

    def __init__(self) -> None:
        self._now_s, self._steady_s = time.time(), time.monotonic()
        self._lock = threading.Lock()

    def __call__(self) -> float:
        return self.observe(0)

    @property
    def ahead_s(self) -> float:
        """Of the system's clock, which rules that depend on the time of day must follow."""
        return max(0, self() - time.time())

    def observe(self, t_s: float) -> float:
        """Catch up with a time that has already been: one that is stored, or on another service's clock."""
        with self._lock:
            before_s, self._steady_s = self._steady_s, time.monotonic()
            self._now_s = max(self._now_s + (1 - SLEW) * (self._steady_s - before_s), time.time(), t_s)
            return self._now_s
