"""The capture service: a feed for each camera, whose frames go to the worker that has that camera."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from afoot_capture.dispatch import paced, share
from afoot_capture.feed import CONNECTING, Feed, explain
from afoot_capture.inspection import snapshot, try_camera
from afoot_capture.sources import Source
from afoot_proto.commands import CameraTest, Reply, Snapshot, SnapshotRequest
from afoot_proto.home import Camera, PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.observations import CameraHealth, Frame, Skeletons
from afoot_proto.status import Heartbeat
from afoot_runtime import metrics
from afoot_runtime.bus import Bus
from afoot_runtime.clock import Clock
from afoot_runtime.service import Service
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

GONE_S = 3.5  # a worker that has missed three heartbeats
CLOSING_S = 1.0
REPEAT_HEALTH_S = 0.9
STILL_FOR_S = 2.0  # before a snapshot: whatever moves may be a person who has not been found yet


class CaptureService(Service):
    name = "capture"
    hears = Heartbeat, CameraTest, SnapshotRequest

    def __init__(self, bus: Bus, clock: Clock, open_source: Callable[[Camera], Source]) -> None:
        self._bus, self._clock, self._open_source = bus, clock, open_source
        self._feeds: dict[str, Feed] = {}
        self._reported: dict[str, CameraHealth] = {}
        self._working: dict[str, Heartbeat] = {}  # by instance, stamped on arrival
        self._services: set[str] = set()
        self._shares: dict[str, str] = {}
        self._started_s = clock()

    def configure(self, settings: Settings, page: PageSettings) -> None:
        old, feeds = dict(self._feeds), {}
        for name, camera in settings.cameras.items():
            if name in old and (old[name].camera.source, old[name].camera.rotate) == (camera.source, camera.rotate):
                feeds[name] = old.pop(name)
                feeds[name].camera = camera
            else:
                feeds[name] = Feed(name, camera, self._open_source(camera), self._clock, self._send, self._is_heard)
        for name, feed in old.items():
            feed.stop()
            if self._reported.pop(name, None):
                metrics.CAMERA_ONLINE.remove(name)
        self._feeds = feeds

    def __call__(self, message: Tick | Heartbeat | CameraTest | SnapshotRequest) -> list[object]:
        match message:
            case Tick():
                self._share_out(message.t_s)
                return [health for feed in self._feeds.values() if (health := self._news(feed, message.t_s))]
            case Heartbeat():
                self._working[message.instance] = replace(message, t_s=self._clock())
                own = [feed for name, feed in self._feeds.items() if self._shares.get(name) == message.instance]
                period_s = paced(max((feed.period_s for feed in own), default=0), message.dropped)
                for feed in own:
                    feed.period_s = period_s
            case CameraTest():
                threading.Thread(target=self._test, args=[message], daemon=True).start()
            case SnapshotRequest():
                return [self._snapshot(message)]
        return []

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.stop()
        deadline_s = time.monotonic() + CLOSING_S  # a thread that is in native code as Python ends aborts the process
        for feed in filter(Feed.is_alive, self._feeds.values()):
            feed.join(max(0, deadline_s - time.monotonic()))

    def _share_out(self, t_s: float) -> None:
        self._working = {name: beat for name, beat in self._working.items() if t_s - beat.t_s < GONE_S}
        keypoints = [beat for beat in self._working.values() if beat.service == "keypoints"]
        # One that is failing is better than none, and only more frames can show that it has recovered.
        workers = [beat.instance for beat in keypoints if not beat.problem] or [beat.instance for beat in keypoints]
        self._shares = share(self._feeds, workers, self._shares)
        self._services = {beat.service for beat in self._working.values()}

    def _is_heard(self, kind: type) -> bool:
        return self._services >= {"pose", "alerts"} and (kind is Skeletons or "keypoints" in self._services)

    def _send(self, message: Frame | Skeletons) -> None:
        if isinstance(message, Skeletons):
            self._bus.publish(message)
        elif worker := self._shares.get(message.camera):
            self._bus.publish(replace(message, worker=worker))
        else:
            metrics.FRAMES_DROPPED.labels(message.camera).inc()

    def _news(self, feed: Feed, t_s: float) -> CameraHealth | None:
        # The alerts service knows how late it has been, should the clock have been set back since.
        if feed.ident is None and ("alerts" in self._services or t_s - self._started_s > GONE_S):
            feed.start()
        health, before = feed.health(t_s), self._reported.get(feed.name)
        if health.problem != (before.problem if before else CONNECTING):
            status = f"offline: {health.problem}" if health.problem else "online"
            log.log(logging.WARNING if health.problem else logging.INFO, "%s is %s", feed.name, status)
        elif before and t_s - before.t_s < REPEAT_HEALTH_S:
            return None
        self._reported[feed.name] = health
        metrics.CAMERA_ONLINE.labels(feed.name).set(health.online)
        return health

    def _test(self, request: CameraTest) -> None:
        try:
            self._bus.publish(Reply(request.id, details=(try_camera(request.camera),)))
        except Exception as error:
            self._bus.publish(Reply(request.id, explain(error)))

    def _snapshot(self, request: SnapshotRequest) -> Snapshot | Reply:
        feed = self._feeds.get(request.camera)
        if not feed or not (frame := feed.latest):
            return Reply(request.id, "the camera gives no picture")
        if frame.t_s - feed.moved_s < STILL_FOR_S:
            return Reply(request.id, "something is moving in the room")
        return Snapshot(request.id, frame.t_s, snapshot(frame, feed.camera.zones))
