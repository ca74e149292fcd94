"""The real services from pose onwards, with their databases, called directly on a clock that the caller moves."""

from collections import deque

from afoot_activity.service import ActivityService
from afoot_alerts.service import AlertsService, Deputy
from afoot_gateway.service import GatewayService
from afoot_pose.models import load_models
from afoot_pose.service import PoseService
from afoot_proto.catalogue import BY_KIND
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Incident, Tick
from afoot_proto.observations import CameraHealth
from afoot_proto.status import SERVICES, Heartbeat
from afoot_runtime.service import Confirmed

MAKERS = {
    "pose": lambda settings, bus, clock: PoseService(load_models(settings.models), settings.data_dir),
    "activity": lambda settings, bus, clock: ActivityService(settings, clock),
    "alerts": lambda settings, bus, clock: AlertsService(settings, clock, bus),
    "deputy": lambda settings, bus, clock: Deputy(settings, clock),
    "gateway": GatewayService,
}


class SetClock:
    def __init__(self, t_s):
        self.t_s, self.ahead_s = t_s, 0

    def __call__(self):
        return self.t_s

    def observe(self, t_s):
        self.t_s = max(self.t_s, t_s)


class Household:
    """It is their bus too. Unlike the runner, it lets a service's exception through."""

    def __init__(self, settings, t_s, names=tuple(MAKERS)):
        self.settings, self.clock, self._waiting = settings, SetClock(t_s), deque()
        self.handled, self.on_incident = 0, lambda incident: None
        self.services = {name: MAKERS[name](settings, self, self.clock) for name in names}
        self.gateway = self.services.get("gateway")
        self._page = self.gateway.saved.page if self.gateway else PageSettings()
        for service in self.services.values():
            service.configure(settings, self._page)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for service in self.services.values():
            service.close()

    def publish(self, message, confirmed=None):
        self._waiting.append(message)

    def send(self, *messages):
        """Returns when all that follows from them has been handled."""
        self._waiting.extend(messages)
        while self._waiting:
            message = self._waiting.popleft()
            for service in self.services.values():
                if isinstance(message, (Tick, *service.hears)):
                    self._hand(service, message)

    def beat(self, t_s):
        """Move the clock, with every service and camera saying that it is well."""
        self.clock.t_s, revision = t_s, self._page.revision
        beats = [Heartbeat(name, name, t_s, None, revision) for name in (*SERVICES, "deputy")]
        self.send(Tick(t_s), *beats, *(CameraHealth(name, t_s, True) for name in self.settings.cameras))

    def _hand(self, service, message):
        self.handled += 1
        for result in list(service(message)):
            self.publish(result)
            if isinstance(result, Incident):
                self.on_incident(result)
            if BY_KIND[type(result)].keeper:
                self._hand(service, Confirmed(result))
