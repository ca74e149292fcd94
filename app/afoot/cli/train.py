"""`afoot train`."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.options import PATH
from afoot_capture.hints import Hints
from afoot_runtime.errors import AfootError


@click.command()
@click.argument("folder", type=PATH, required=False)
@click.option("--out", type=PATH, required=True, help="Folder for the models and figures.json.")
@options.unstated
@click.option("--data", type=PATH, envvar="AFOOT_DATA", help="Without FOLDER: the one with skeletons/ and clips/.")
@click.option("--activity", is_flag=True, help="Train the activity model, in place of the posture and floor models.")
@click.option("--mobility", is_flag=True, help="Train the mobility tests' model, likewise.")
@click.option("--light", is_flag=True, help="Distil the light landmark network, likewise.")
@click.option("--without", multiple=True, metavar="ROOM", help="Leave out the rooms whose names start so.")
@click.option("--scenes", type=click.IntRange(100), default=40_000, help="Simulated scenes for the floor model.")
@click.option("--cache", type=PATH, help="Folder that keeps the clips' skeletons for later runs.")
def train(
    folder: Path | None,
    out: Path,
    data: Path | None,
    activity: bool,
    mobility: bool,
    light: bool,
    without: tuple[str, ...],
    scenes: int,
    cache: Path | None,
    **unstated: Any,
) -> None:
    """Learn your own activities, or train the shipped models again.

    FOLDER has a folder of clips for each activity, such as FOLDER/knitting/monday.mp4. Clips of anything else go in
    FOLDER/other. Without FOLDER, the shipped models are trained on --data.
    """
    need_training_packages()
    from afoot.networks import ready_networks

    if folder:
        if activity or mobility or light or without or cache:
            raise AfootError("--activity, --mobility, --light, --without and --cache do not go with FOLDER")
        from afoot_training.activities.own import train_own

        print(json.dumps(train_own(folder, out, Hints(**unstated), ready_networks)))
    elif data and mobility:
        from afoot_training.run import train_movement

        print(json.dumps(train_movement(data / "skeletons", out)))
    elif data and light:
        from afoot_training.run import train_light

        ready_networks()
        print(json.dumps(train_light(data / "clips", out)))
    elif data:
        from afoot_training.run import train_all

        ready_networks()
        print(json.dumps(train_all(data, out, without, scenes, cache, activity)))
    else:
        raise AfootError("give a FOLDER of your own clips, or --data to train the shipped models again")


def need_training_packages() -> None:
    if not all(find_spec(name) for name in ("hmmlearn", "matplotlib", "skl2onnx", "torch")):
        raise AfootError("training needs more packages: pip install 'afoot[train]'")
