"""Checks what watching needs, and says what to do about each thing that is wrong. It sends no notification."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from afoot.backups import DATABASES
from afoot.networks import open_openpose
from afoot_alerts.channels import open_channel
from afoot_alerts.post_office import addresses, check_addresses
from afoot_capture.inspection import try_camera
from afoot_keypoints.models.catalogue import fetched_for
from afoot_keypoints.models.install import is_intact
from afoot_pose.models import load_models
from afoot_proto.catalogue import PUBLIC
from afoot_proto.home import DEMO, Camera
from afoot_proto.schemas import adapter
from afoot_proto.status import SERVICES, Heartbeat
from afoot_runtime import page_copy
from afoot_runtime.broker import topology
from afoot_runtime.broker.link import broker_parameters, connected, explain
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings
from afoot_runtime.settings_file import load_settings

MIN_FREE_BYTES = 500e6
MAX_SKEW_S = 5.0
LISTEN_S = 2.5
EARLIEST_S = datetime(2027, 1, 1).timestamp()  # no copy of Afoot is older


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    text: str
    advice: str = ""


def examine(config: Path | None) -> Iterator[Finding]:
    try:
        settings = load_settings(config)
        settings = settings.over(page_copy.load(settings.data_dir))
    except AfootError as error:
        yield Finding("FAIL", "settings", str(error), "Mend that first: the other checks need the settings")
        return
    yield Finding("ok", "settings", f"{config} is valid" if config else "there is no afoot.yml, so the defaults apply")
    for check in (_contacts, _models, _cameras, _broker, _disk, _clock):
        try:
            yield from check(settings)
        except AfootError as error:
            yield Finding("FAIL", check.__name__.lstrip("_"), str(error), "Correct it in the settings")


def _contacts(settings: Settings) -> Iterator[Finding]:
    check_addresses(settings)
    if names := [open_channel(url).name for _, url in addresses(settings)]:
        yield Finding("ok", "contacts", ", ".join(names), "'afoot test-alert' sends them a test")
    else:
        yield Finding("note", "contacts", "NOBODY WILL BE TOLD of an alert", "Add a contact on the page, or 'notify'")
    if not settings.public_url:
        yield Finding(
            "note", "contacts", "answering from afar is off", "Set 'public_url' to put a button in each alert"
        )


def _models(settings: Settings) -> Iterator[Finding]:
    load_models(settings.models)
    for model in fetched_for(settings.keypoints.backend):
        if is_intact(model):
            yield Finding("ok", "models", f"{model.name} is installed")
        else:
            state = "damaged" if model.path.exists() else "missing"
            yield Finding("FAIL", "models", f"{model.name} is {state}", "Run 'afoot models pull'")
    if (chosen := settings.keypoints).backend == "openpose":
        try:
            open_openpose(chosen)
        except AfootError as error:
            yield Finding("FAIL", "models", str(error), "Only the machine that runs the keypoints service needs this")
        else:
            yield Finding(
                "ok", "models", f"OpenPose runs on {'the CPU' if chosen.gpu is None else f'GPU {chosen.gpu}'}"
            )


def _cameras(settings: Settings) -> Iterator[Finding]:
    def tried(name: str, camera: Camera) -> Finding:
        try:
            return Finding("ok", "cameras", f"{name}: {try_camera(camera)}")
        except AfootError as error:
            return Finding("FAIL", "cameras", f"{name}: {error}", "Check its power and network, and its 'source'")

    if not (cameras := {name: camera for name, camera in settings.cameras.items() if camera.source != DEMO.source}):
        yield Finding("note", "cameras", "there is none", "Add one on the page, or under 'cameras' in afoot.yml")
    with ThreadPoolExecutor(8) as pool:
        yield from pool.map(tried, cameras, cameras.values())


def _broker(settings: Settings) -> Iterator[Finding]:
    if not (os.environ.get("AFOOT_BROKER_URL") or os.environ.get("AFOOT_BROKER_URL_FILE")):
        yield Finding(
            "note", "broker", "none is named; 'afoot watch' needs none", "For 'afoot service', set AFOOT_BROKER_URL"
        )
        return
    parameters, beats = broker_parameters(), dict[str, tuple[Heartbeat, float]]()

    def hear(channel: Any, method: Any, properties: Any, body: bytes) -> None:
        with suppress(ValueError):
            beat = adapter(Heartbeat).validate_json(body)
            beats[beat.service] = beat, beat.t_s - time.time()

    where = f"{parameters.host}:{parameters.port}"
    try:
        with connected(parameters) as (_, channel):
            channel.basic_consume(topology.declare_own(channel, "doctor", PUBLIC, ["heartbeat"]), hear, auto_ack=True)
            set_aside = channel.queue_declare(topology.SET_ASIDE, passive=True).method.message_count
            time.sleep(LISTEN_S)
    except Exception as error:
        yield Finding("FAIL", "broker", f"{where}: {explain(error)}", "Start RabbitMQ, and check AFOOT_BROKER_URL")
        return
    yield Finding("ok", "broker", f"{where} answers")
    if set_aside:
        yield Finding(
            "note", "broker", f"{set_aside} messages could not be read", f"See the queue {topology.SET_ASIDE}"
        )
    if silent := [name for name in SERVICES if name not in beats]:
        advice = "Start them. If they run, see whether the broker is short of memory or disk"
        yield Finding("FAIL" if beats else "note", "services", f"not heard: {', '.join(silent)}", advice)
    for name, (beat, skew_s) in beats.items():
        if beat.problem:
            yield Finding("FAIL", "services", f"{name} {beat.problem}", "Read its log")
        if abs(skew_s) > MAX_SKEW_S:
            advice = "Turn on network time on each machine, then restart all of the services together"
            yield Finding("FAIL", "clock", f"{name} is {skew_s:+.0f} s from this machine's", advice)


def _disk(settings: Settings) -> Iterator[Finding]:
    data_dir = settings.data_dir.absolute()
    folder = next(each for each in (data_dir, *data_dir.parents) if os.path.exists(each))  # noqa: PTH110
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        yield Finding("FAIL", "disk", f"{data_dir} cannot be written", "Change its owner, or 'data_dir'")
        return
    free = shutil.disk_usage(folder).free
    text = f"{free / 1e9:.1f} GB free for {data_dir}"
    yield Finding("ok", "disk", text) if free >= MIN_FREE_BYTES else Finding("FAIL", "disk", text, "Make room")
    for path in (data_dir / name for name in DATABASES if (data_dir / name).exists()):
        try:
            with closing(sqlite3.connect(path)) as db:
                (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.Error as error:
            verdict = str(error)
        if verdict != "ok":
            yield Finding(
                "FAIL", "disk", f"{path}: {verdict}", "Stop Afoot, and run 'afoot restore' or move the file away"
            )


def _clock(settings: Settings) -> Iterator[Finding]:
    written_s = [path.stat().st_mtime for name in DATABASES for path in settings.data_dir.glob(f"{name}*")]
    now = f"{datetime.now().astimezone(settings.zone):%Y-%m-%d %H:%M %Z}"
    if time.time() < max([EARLIEST_S, *written_s]) - MAX_SKEW_S:
        yield Finding("FAIL", "clock", f"{now} is in the past", "Turn on network time: timedatectl set-ntp true")
    else:
        yield Finding(
            "ok",
            "clock",
            f"it is {now}",
            "" if settings.time_zone else "If that is not the home's time, set 'time_zone'",
        )
