"""Becomes `afoot watch`. roslaunch can start only nodes, and gives them arguments that Afoot would take for cameras."""

import os
import shutil
import sys
from pathlib import Path

import rospy

from afoot_ros.api import ApiError, read_token


def main() -> None:
    # It is never a node itself, so it names its parameters in full.
    name = next(each.partition(":=")[2] for each in sys.argv if each.startswith("__name:="))
    settings = rospy.get_param(rospy.get_namespace() + name)
    if not (afoot := shutil.which(_path(settings["afoot"]))):
        sys.exit(f"{settings['afoot']}: no such command. Install Afoot, and give its path as afoot:=PATH")
    # ROS's packages are for another Python, and would hide Afoot's own.
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    if settings["token_file"]:
        try:
            environment["AFOOT_TOKEN"] = read_token(settings["token_file"], settings["data_dir"])
        except ApiError as error:
            sys.exit(str(error))
    command = [afoot, "watch", "--port", str(settings["port"]), "--data-dir", _path(settings["data_dir"])]
    if settings["config"]:
        command += ["--config", _path(settings["config"])]
    os.execve(afoot, command, environment)


def _path(text: str) -> str:
    return str(Path(text).expanduser())
