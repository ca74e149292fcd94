"""`afoot models`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Manage the downloaded networks. AFOOT_MODELS names their folder.", rich_markup_mode=None)


@app.command()
def pull() -> None:
    """Fetch each model that is missing or damaged."""
    from afoot_keypoints.models.catalogue import MODELS
    from afoot_keypoints.models.fetch import fetch
    from afoot_keypoints.models.install import is_intact

    fetch([model for model in MODELS if not is_intact(model)])
    show()


@app.command("list")
def show() -> None:
    """Say which models are installed."""
    from afoot_keypoints.models.catalogue import MODELS, model_folder
    from afoot_keypoints.models.install import is_intact

    print(model_folder())
    for model in MODELS:
        status = "installed" if is_intact(model) else "damaged" if model.path.exists() else "missing"
        print(f"  {model.name:20} {status:10} {model.purpose}")


@app.command("import")
def import_files(files: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Install from files fetched elsewhere: the mediapipe 0.10.21 wheel, or DETR's model.safetensors."""
    from afoot_keypoints.models.install import install

    for file in files:
        install(file)
    show()
