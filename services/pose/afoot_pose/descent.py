"""How fast someone last went down."""

from collections import deque

from afoot_proto.boxes import Box

WINDOW_S = 0.6  # about the free part of a fall
MAX_GAP_S = 0.4  # frames stop while the picture is still, so a longer gap is stillness and then motion
KEEP_S = 4.0


class Descent:
    """Speeds are in standing heights a second."""

    def __init__(self) -> None:
        self.speed = 0.0  # the fastest in the last few seconds; kept for as long as they stay low
        self.fastest_s = 0.0
        self._path: deque[tuple[float, float, float]] = deque()
        self._speeds: deque[tuple[float, float]] = deque()

    def see(self, t_s: float, box: Box, centre_y: float, height: float, up: bool) -> None:
        if self._path and t_s - self._path[-1][0] > WINDOW_S:
            self._path.append((t_s - MAX_GAP_S, *self._path[-1][1:]))
        self._path.append((t_s, box[1], centre_y))
        while len(self._path) > 2 and self._path[1][0] <= t_s - WINDOW_S + 0.05:
            self._path.popleft()
        then_s, top, centre = self._path[0]
        # The top alone also drops when an arm is lowered; the middle of a falling body drops half as far.
        drop = min(box[1] - top, 3 * (centre_y - centre))
        speed = drop / height / max(t_s - then_s, WINDOW_S)
        while self._speeds and (self._speeds[-1][1] <= speed or (up and self._speeds[0][0] < t_s - KEEP_S)):
            self._speeds.pop() if self._speeds[-1][1] <= speed else self._speeds.popleft()
        if up or len(self._speeds) < 50:
            self._speeds.append((t_s, speed))
        self.fastest_s, self.speed = self._speeds[0]
