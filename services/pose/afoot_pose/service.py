"""The pose service: one core for each camera, with what they learn kept in the data folder."""

import logging
from pathlib import Path

from pydantic import TypeAdapter

from afoot_pose.core import PoseCore
from afoot_pose.models import PoseModels
from afoot_pose.room import Room
from afoot_proto.commands import Command
from afoot_proto.home import PageSettings
from afoot_proto.incidents import Tick
from afoot_proto.observations import Postures, Skeletons
from afoot_proto.status import Situation
from afoot_runtime.files import replacing
from afoot_runtime.service import Service
from afoot_runtime.settings import Settings

log = logging.getLogger(__name__)

SAVE_EVERY_S = 60.0
ROOMS = TypeAdapter(dict[str, list[Room]])


class PoseService(Service):
    name = "pose"
    hears = Skeletons, Situation, Command
    tick_s = 1.0

    def __init__(self, models: PoseModels, data_dir: Path) -> None:
        self._models, self._path = models, data_dir / "rooms.json"
        self._rooms = self._load()  # those of cameras that are not watched today are kept
        self._cores: dict[str, PoseCore] = {}
        self._saved, self._saved_s = ROOMS.dump_json(self._rooms), 0.0

    def configure(self, settings: Settings, page: PageSettings) -> None:
        self._cores = {name: self._cores.get(name) or self._new_core(name) for name in settings.cameras}
        for name, core in self._cores.items():
            core.zones = settings.cameras[name].zones

    def __call__(self, message: Skeletons | Situation | Command | Tick) -> list[Postures]:
        match message:
            case Skeletons() if message.camera in self._cores:
                return [self._cores[message.camera](message)]
            case Situation():
                for name, core in self._cores.items():
                    on_floor = [each for each in message.incidents if (each.kind, each.camera) == ("on_floor", name)]
                    core.hear(message.t_s, on_floor, message.closed)
            case Command(action="forget"):
                self._rooms.clear()
                for core in self._cores.values():
                    core.rooms[:] = [Room(room.view) for room in core.rooms[:1]]
                self._save()
            case Tick() if message.t_s - self._saved_s >= SAVE_EVERY_S:
                self._saved_s = message.t_s
                self._save()
        return []

    def close(self) -> None:
        self._save()

    def _new_core(self, camera: str) -> PoseCore:
        return PoseCore(self._models, rooms=self._rooms.get(camera, ()))

    def _save(self) -> None:
        self._rooms |= {name: core.rooms for name, core in self._cores.items()}
        if (text := ROOMS.dump_json(self._rooms)) == self._saved:
            return
        try:
            with replacing(self._path, 0o600) as partial:
                partial.write_bytes(text)
            self._saved = text
        except OSError as error:
            log.warning("cannot save %s: %s", self._path, error.strerror)

    def _load(self) -> dict[str, list[Room]]:
        try:
            return ROOMS.validate_json(self._path.read_bytes()) if self._path.exists() else {}
        except (OSError, ValueError):
            log.warning("%s cannot be read; the rooms will be learnt again", self._path)
            return {}
