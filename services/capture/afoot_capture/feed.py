"""A thread that plays one camera or recording."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace

from afoot_capture.cameras import SILENT_S
from afoot_capture.gate import MOVING_PERIOD_S, MotionGate
from afoot_capture.liveness import BLANK, Liveness
from afoot_capture.openpose.following import FollowedFolder
from afoot_capture.pictures import Picture
from afoot_capture.sources import Live, Source
from afoot_proto.home import Camera
from afoot_proto.observations import CameraHealth, Frame, Skeletons
from afoot_runtime import metrics
from afoot_runtime.errors import AfootError

FIRST_RETRY_S, LONGEST_RETRY_S = 0.5, 5.0
LATE_S = 0.5  # a recording's frame that is later than this is dropped
REPLAY_GAP_S = 2.0
CONNECTING, ENDED = "it has sent nothing yet", "the recording has ended"


def explain(error: Exception) -> str:
    """The text of another library's error may hold the camera's address."""
    return str(error) if isinstance(error, AfootError) else f"it cannot be read ({type(error).__name__})"


class Feed(threading.Thread):
    def __init__(
        self,
        name: str,
        camera: Camera,
        source: Source,
        clock: Callable[[], float],
        send: Callable[[Frame | Skeletons], None],
        heard: Callable[[type], bool],
    ) -> None:
        """`heard` says whether a kind of message would reach a decision now. A recording waits for that."""
        super().__init__(name=name, daemon=True)
        self.camera, self._source, self._clock, self._send, self._heard = camera, source, clock, send, heard
        self._live = isinstance(source, Live)
        self._stopping = source.stopping if isinstance(source, FollowedFolder) else threading.Event()
        self._liveness = Liveness()
        self._problem: str | None = CONNECTING
        self._retry_s, self._delivered_s = FIRST_RETRY_S, clock()
        self.latest: Frame | None = None
        self.moved_s, self.period_s = 0.0, MOVING_PERIOD_S

    @property
    def _replaying(self) -> bool:
        """It has given only what was recorded earlier, so its end is no news."""
        return self._source.replaying if isinstance(self._source, FollowedFolder) else not self._live

    def health(self, t_s: float) -> CameraHealth:
        problem, since_s = self._problem, self._delivered_s
        replaying = self._replaying
        if not problem and self._live and t_s - since_s > (REPLAY_GAP_S if replaying else SILENT_S):
            problem = ENDED if replaying else "it sends nothing"
        elif not problem and self._live:
            problem, since_s = self._liveness.problem(self.moved_s) if self.latest else (None, since_s)
        expected = replaying or (problem == BLANK and self.camera.goes_dark)
        return CameraHealth(self.name, t_s, problem is None, problem, since_s, expected)

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        if self._live and self._replaying:
            self._wait_until_heard(Skeletons)
        while not self._stopping.is_set():
            try:
                gate = MotionGate(self.name)
                self._forward(self._source if self._live else self._paced(gate), gate)
                self._problem = ENDED
            except Exception as error:
                self._problem = explain(error)
            self.latest = None
            if not self._live:
                return
            self._stopping.wait(self._retry_s)
            self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)

    def _forward(self, items: Source, gate: MotionGate) -> None:
        seen, skipped = metrics.FRAMES.labels(self.name), metrics.FRAMES_SKIPPED.labels(self.name)
        metrics.FRAMES_DROPPED.labels(self.name)
        for item in items:
            if self._stopping.is_set():
                return
            seen.inc()
            self._delivered_s, self._problem, self._retry_s = item.t_s, None, FIRST_RETRY_S
            if isinstance(item, Skeletons):
                self._send(replace(item, camera=self.name))
                continue
            if frame := gate(item, self.period_s):
                self._send(frame)
                self.latest, self.moved_s = frame, self.moved_s if frame.still else frame.t_s
            else:
                skipped.inc()
            if self._live:
                self._liveness.see(item)

    def _wait_until_heard(self, kind: type) -> None:
        while not (self._heard(kind) or self._stopping.wait(0.05)):
            pass

    def _paced(self, gate: MotionGate) -> Iterator[Picture | Skeletons]:
        start_s, sent_s = None, 0.0
        for item in self._source:
            if not start_s:
                self._wait_until_heard(type(item))
            start_s = start_s or self._clock() - item.t_s
            early_s = start_s + item.t_s - self._clock()
            if gate.is_due(start_s + item.t_s, self.period_s):  # waking costs as much as decoding a frame
                self._stopping.wait(early_s)
            if early_s > -LATE_S or item.t_s - sent_s >= LATE_S:
                sent_s = item.t_s
                yield replace(item, t_s=start_s + item.t_s)
            else:
                metrics.FRAMES_DROPPED.labels(self.name).inc()
