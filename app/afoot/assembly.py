"""Puts each service together, on either bus. Each imports only its own code, to keep its process small."""

import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from afoot_capture.hints import NO_HINTS, Hints
from afoot_proto.home import DEMO, Camera
from afoot_runtime import page_copy
from afoot_runtime.bus import Bus
from afoot_runtime.clock import Clock
from afoot_runtime.errors import AfootError
from afoot_runtime.runner import Runner
from afoot_runtime.service import Service
from afoot_runtime.settings import Settings

if TYPE_CHECKING:
    from afoot_capture.sources import Source

log = logging.getLogger(__name__)


@dataclass
class Assembly:
    """A service runs from when it is put together until `running` closes."""

    settings: Settings
    bus: Bus
    running: ExitStack
    together: bool  # all in one process, so that one which has not spoken yet is only still being put together
    hints: Hints = NO_HINTS
    clock: Clock = field(default_factory=Clock)
    opened: "dict[Camera, Source]" = field(default_factory=dict)  # early, so that a bad one stops the start
    runners: list[Runner] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_writable(self.settings.data_dir)

    def capture(self) -> None:
        from afoot_capture.service import CaptureService

        self._run(CaptureService(self.bus, self.clock, self.open_source))

    def keypoints(self) -> None:
        from afoot.networks import ready_networks
        from afoot_keypoints.service import KeypointsService

        self._run(KeypointsService(ready_networks(self.settings.keypoints)))

    def pose(self) -> None:
        from afoot_pose.models import load_models
        from afoot_pose.service import PoseService

        self._run(PoseService(load_models(self.settings.models), self.settings.data_dir))

    def activity(self) -> None:
        from afoot_activity.service import ActivityService

        self._run(ActivityService(self.settings, self.clock))

    def alerts(self) -> None:
        from afoot_alerts.service import AlertsService

        self._run(AlertsService(self.settings, self.clock, self.bus, all_start=not self.together))

    def gateway(self) -> Callable[[], None]:
        """HTTP is not answered until the returned function is called."""
        from afoot.uploads import assess_upload
        from afoot_activity.mobility.report import report
        from afoot_alerts.channels import open_channel
        from afoot_alerts.service import Deputy, Unheard
        from afoot_gateway.access import api_token
        from afoot_gateway.service import GatewayService
        from afoot_gateway.web.api import create_api
        from afoot_gateway.web.common import Skills
        from afoot_gateway.web.server import Server, address, listen

        settings = self.settings
        listener = self.running.enter_context(listen(settings.host, settings.port))
        gateway = GatewayService(settings, self.bus, self.clock)
        skills = Skills(open_channel, assess_upload, report)
        server = Server(create_api(gateway, api_token(settings.data_dir), skills), listener)
        deputy = Deputy(settings, self.clock)
        if settings.mqtt_url:
            from afoot_gateway.home_assistant import HomeAssistant

            self.running.callback(HomeAssistant(settings.mqtt_url, gateway).stop)
        self._run(gateway)
        runner = self._run(deputy)
        gateway.on_unheard.append(lambda call: runner.hand(Unheard(call)))

        def serve() -> None:
            server.start()
            self.running.callback(server.stop)
            token = "AFOOT_TOKEN" if os.environ.get("AFOOT_TOKEN", "").strip() else settings.data_dir / "token"
            log.info(
                "The page is at %s/. Its first password is the API's token, which is in %s", address(listener), token
            )

        return serve

    def open_source(self, camera: Camera) -> "Source":
        from afoot_capture.sources import open_source

        if camera in self.opened:
            return self.opened.pop(camera)
        if camera.source != DEMO.source:
            return open_source(camera, self.clock, self.hints, self.settings.data_dir)
        from afoot.animation import animation

        def falls_again() -> bool:
            settings = self.settings.over(page_copy.load(self.settings.data_dir))
            return not (settings.notify or settings.contacts)

        return animation(falls_again)

    def _run(self, service: Service) -> Runner:
        self.runners.append(runner := Runner(service, self.settings, self.bus, self.clock))
        runner.start()
        self.running.callback(runner.stop)
        return runner


def check_writable(data_dir: Path) -> None:
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=data_dir).close()
    except OSError as error:
        raise AfootError(f"cannot write to the data folder {data_dir}: {error.strerror}") from None
