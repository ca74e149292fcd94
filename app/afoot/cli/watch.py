"""`afoot watch`, `afoot service` and `afoot demo`."""

import logging
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.live_settings import data_dir_option, live_settings
from afoot_capture.hints import Hints
from afoot_proto.home import Camera
from afoot_proto.status import SERVICES
from afoot_runtime import urls

log = logging.getLogger(__name__)

SIGNALS = signal.SIGINT, signal.SIGTERM
GIVE_UP_S = 120.0  # Docker restarts a container that ends, but not one that is only unhealthy
port_option = click.option("--port", type=click.IntRange(0, 65535), help="Port of the page and the API (8420).")


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@options.config
@click.option("--host", help="Address to listen on (127.0.0.1).")
@port_option
@data_dir_option
@click.option(
    "--notify", multiple=True, metavar="URL", help="A webhook or Apprise address to tell. Repeat it for more."
)
@options.unstated
def watch(
    sources: tuple[str, ...],
    config: Path | None,
    host: str | None,
    port: int | None,
    data_dir: Path | None,
    notify: tuple[str, ...],
    **unstated: Any,
) -> None:
    """Watch cameras and send alerts.

    A SOURCE is a webcam number, an RTSP or HTTP URL, realsense or realsense:SERIAL, a recording, or a folder that
    OpenPose writes to. Without --config, afoot.yml is read if it is here.
    """
    from afoot.watching import watching

    settings = live_settings(config, data_dir)
    settings = replace(
        settings,
        cameras=_with_sources(settings.cameras, sources),
        notify=(*settings.notify, *notify),
        host=host or settings.host,
        port=settings.port if port is None else port,
    )
    _log_with_times()
    _exit_on_signals()
    with watching(settings, Hints(**unstated)):
        while True:
            time.sleep(3600)


@click.command()
@click.argument("name", type=click.Choice(SERVICES))
@options.config
@options.unstated
def service(name: str, config: Path | None, **unstated: Any) -> None:
    """Run one service on RabbitMQ, which AFOOT_BROKER_URL names."""
    _exit_on_signals()
    from afoot.serving import serving

    settings = live_settings(config)
    _log_with_times()
    with serving(name, settings, Hints(**unstated)) as afoot:
        while all(runner.stuck_s < GIVE_UP_S for runner in afoot.runners):
            time.sleep(5)
        log.error("The %s service has stalled. It ends, so that it can be restarted", name)
        os._exit(1)


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@port_option
@click.pass_context
def demo(context: click.Context, sources: tuple[str, ...], port: int | None) -> None:
    """Show a fall becoming an alert. Given a video or a camera, watch that."""
    if sources:
        context.invoke(watch, sources=sources, port=port, notify=())
        return
    from afoot.demo import run_demo

    _log_with_times()
    run_demo(port or 0)


def _with_sources(cameras: dict[str, Camera], sources: tuple[str, ...]) -> dict[str, Camera]:
    """The settings' cameras, and one more for each source that they lack."""
    cameras, known = dict(cameras), {camera.source for camera in cameras.values()}
    for source in sources:
        if source not in known:
            stem = urls.redacted(source).partition("://")[2] if urls.scheme(source) else Path(source).stem
            name = stem = f"webcam-{source}" if source.isdecimal() else stem or "camera"
            number = 1
            while name in cameras:
                name = f"{stem}-{(number := number + 1)}"
            cameras[name] = Camera(source)
    return cameras


def _log_with_times() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%m-%d %H:%M:%S", level=logging.INFO, force=True)


def _exit_on_signals() -> None:
    """By an exception in the main thread, so that all that has been started is stopped in order."""

    def leave(*_: object) -> None:
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(0)

    for number in SIGNALS:
        signal.signal(number, leave)
