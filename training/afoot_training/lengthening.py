"""Public clips stop a second after the fall, before any alert is due. This lets the person stay as they are."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from afoot_capture.inputs import Recording
from afoot_capture.pictures import Picture
from afoot_proto.observations import Skeletons

TAIL_S = 0.4
STEP_S = 0.04


class Lengthened:
    """The recording, and then its last moment (after the fall) back and forth for `hold_s`."""

    def __init__(self, recording: Recording, hold_s: float, fall_end_s: float | None = None) -> None:
        self._recording, self._hold_s, self._fall_end_s = recording, hold_s, fall_end_s or 0
        self.frames, self.duration_s, self.truncated = 0, 0.0, False
        self.expected_s = recording.expected_s + hold_s

    def __iter__(self) -> Iterator[Picture | Skeletons]:
        tail: deque[Picture | Skeletons] = deque()
        for item in self._recording:
            tail.append(item)
            while len(tail) > 1 and tail[0].t_s < max(item.t_s - TAIL_S, self._fall_end_s):
                tail.popleft()
            yield item
        self.frames, self.truncated = self._recording.frames, self._recording.truncated
        self.duration_s = self._recording.duration_s + self._hold_s
        t_s, swing = tail[-1].t_s, cycle([*reversed(tail), *tail])
        step_s = max(STEP_S, (t_s - tail[0].t_s) / len(tail))
        while self._hold_s and (t_s := t_s + step_s) <= self.duration_s:
            item = next(swing)
            yield replace(item, t_s=t_s, index=self.frames) if isinstance(item, Picture) else replace(item, t_s=t_s)
            self.frames += 1
