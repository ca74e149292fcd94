"""`afoot ros`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from afoot.cli import options
from afoot.cli.live_settings import data_dir_option, live_settings, settings_path
from afoot_runtime.errors import AfootError

LAUNCH_FILE = "afoot_ros", "afoot.launch"
DEBIAN_PACKAGES = (
    "catkin cmake g++ make python3-pil python3-roslaunch python3-rospy python3-sensor-msgs python3-std-srvs "
    "ros-message-generation"
)
BUILD = (
    "link Afoot's ros/afoot_ros into a catkin workspace's src, run `catkin_make -DPYTHON_EXECUTABLE=/usr/bin/python3`, "
    "and source devel/setup.bash"
)


@click.command()
@click.argument("arguments", nargs=-1, metavar="[NAME:=VALUE]...")
@options.config
@data_dir_option
def ros(arguments: tuple[str, ...], config: Path | None, data_dir: Path | None) -> None:
    """Watch under ROS 1, as in: afoot ros image:=/camera/color/image_raw

    It runs the bridge's launch file with this Afoot and its settings. The arguments are that file's.
    """
    if not (roslaunch := shutil.which("roslaunch")):
        raise AfootError(
            "ROS 1 is not installed, or its setup.bash is not sourced. Install ROS Noetic, or on Debian run "
            f"`apt install {DEBIAN_PACKAGES}`; then {BUILD}"
        )
    if subprocess.run([roslaunch, "--files", *LAUNCH_FILE], capture_output=True, check=False).returncode:
        raise AfootError(f"ROS cannot find the package afoot_ros: {BUILD}")
    if wrong := next((each for each in arguments if ":=" not in each), None):
        raise AfootError(f"{wrong}: write an argument as NAME:=VALUE, such as image:=/camera/color/image_raw")
    settings = live_settings(config, data_dir)
    values = {"afoot": _own_command(), "data_dir": settings.data_dir.absolute(), "port": settings.port}
    if settings.host not in ("127.0.0.1", "0.0.0.0"):
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        values["url"] = f"http://{host}:{settings.port}"
    if path := settings_path(config):
        values["config"] = path.absolute()
    with tempfile.TemporaryFile("w") as file:
        # roslaunch logs its whole environment. It keeps this nameless file open instead, for its nodes to read.
        if token := os.environ.pop("AFOOT_TOKEN", "").strip():
            print(token, file=file, flush=True)
            os.set_inheritable(file.fileno(), True)
            values["token_file"] = f"/proc/{os.getpid()}/fd/{file.fileno()}"
        # Of two values for a name, roslaunch takes the later.
        os.execv(roslaunch, [roslaunch, *LAUNCH_FILE, *(f"{k}:={v}" for k, v in values.items()), *arguments])


def _own_command() -> str:
    """The one beside this Python, which need not be on the PATH."""
    return shutil.which("afoot", path=Path(sys.executable).parent) or "afoot"
