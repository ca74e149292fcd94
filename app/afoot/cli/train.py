"""`afoot train`."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from afoot.cli.options import PATH
from afoot_runtime.errors import AfootError


@click.command()
@click.option("--data", type=PATH, envvar="AFOOT_DATA", required=True, help="Folder with skeletons/ and clips/.")
@click.option("--out", type=PATH, required=True, help="Folder for posture.onnx, floor.onnx and figures.json.")
@click.option("--without", multiple=True, metavar="ROOM", help="Leave out the rooms whose names start so.")
@click.option("--scenes", type=click.IntRange(100), default=40_000, help="Simulated scenes for the floor model.")
@click.option("--cache", type=PATH, help="Folder that keeps the clips' skeletons for later runs.")
def train(data: Path, out: Path, without: tuple[str, ...], scenes: int, cache: Path | None) -> None:
    """Train the posture and floor models again."""
    if not find_spec("skl2onnx"):
        raise AfootError("training needs more packages: pip install 'afoot[train]'")
    from afoot.networks import ready_networks
    from afoot_training.run import train_all

    ready_networks()
    print(json.dumps(train_all(data, out, without, scenes, cache)))
