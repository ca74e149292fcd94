"""`afoot train`."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from afoot_runtime.errors import AfootError


def train(
    data: Annotated[Path, typer.Option(envvar="AFOOT_DATA", metavar="DIR", help="Holds skeletons/ and clips/.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For posture.onnx, floor.onnx and figures.json.")],
    without: Annotated[list[str] | None, typer.Option(metavar="ROOM", help="Leave out rooms that start so.")] = None,
    scenes: Annotated[int, typer.Option(min=100, help="Simulated scenes for the floor model.")] = 40_000,
    cache: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the clips' skeletons for later runs.")] = None,
) -> None:
    """Train the posture and floor models again."""
    if not find_spec("skl2onnx"):
        raise AfootError("training needs more packages: pip install 'afoot[train]'")
    from afoot.networks import ready_networks
    from afoot_training.run import train_all

    ready_networks()
    print(json.dumps(train_all(data, out, without or [], scenes, cache)))
