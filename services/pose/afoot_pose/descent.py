"""How fast someone last went down."""

from collections import deque

from afoot_proto.boxes import Box

WINDOW_S = 0.6  # about the free part of a fall
MAX_GAP_S = 0.4  # frames stop while the picture is still, so a longer gap is stillness and then motion
RECENT_S = 3.5


class Descent:
    """Speeds are in standing heights a second."""

    def __init__(self) -> None:
        self.recent = 0.0  # the fastest in the last few seconds
        self.fastest_s = 0.0  # when that was
        self.speed = 0.0  # the fastest since they were last at their full height
        self._path: deque[tuple[float, float, float]] = deque()
        self._speeds: deque[tuple[float, float]] = deque()

    def see(self, t_s: float, box: Box, centre_y: float, height: float, tall: bool) -> None:
        if self._path and t_s - self._path[-1][0] > WINDOW_S:
            self._path.append((t_s - MAX_GAP_S, *self._path[-1][1:]))
        self._path.append((t_s, box[1], centre_y))
        while len(self._path) > 2 and self._path[1][0] <= t_s - WINDOW_S + 0.05:
            self._path.popleft()
        then_s, top, centre = self._path[0]
        # The top alone also drops when an arm is lowered; the middle of a falling body drops half as far.
        drop = max(0, min(box[1] - top, 3 * (centre_y - centre)))
        speed = drop / height / max(t_s - then_s, WINDOW_S)
        self._speeds.append((speed, t_s))
        while self._speeds[0][1] < t_s - RECENT_S:
            self._speeds.popleft()
        self.recent, self.fastest_s = max(self._speeds)
        self.speed = speed if tall else max(self.speed, speed)
