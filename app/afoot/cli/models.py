"""`afoot models`."""

from pathlib import Path

import click

from afoot.cli.options import PATH


@click.group()
def models() -> None:
    """Manage the downloaded networks. AFOOT_MODELS names their folder."""


@models.command()
def pull() -> None:
    """Fetch each model that is missing or damaged."""
    from afoot_keypoints.models.catalogue import MODELS
    from afoot_keypoints.models.fetch import fetch
    from afoot_keypoints.models.install import is_intact

    fetch([model for model in MODELS if not is_intact(model)])
    _print_status()


@models.command("list")
def show() -> None:
    """Say which models are installed."""
    _print_status()


def _print_status() -> None:
    from afoot_keypoints.models.catalogue import MODELS, model_folder
    from afoot_keypoints.models.install import is_intact

    print(model_folder())
    for model in MODELS:
        status = "installed" if is_intact(model) else "damaged" if model.path.exists() else "missing"
        print(f"  {model.name:20} {status:10} {model.purpose}")


@models.command("import")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
def import_files(files: tuple[Path, ...]) -> None:
    """Install from files fetched elsewhere: the mediapipe 0.10.21 wheel, or DETR's model.safetensors."""
    from afoot_keypoints.models.install import install

    for file in files:
        install(file)
    _print_status()
