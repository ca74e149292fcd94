"""`afoot models`."""

from pathlib import Path

import click

from afoot.cli import options
from afoot.cli.live_settings import live_settings
from afoot_runtime.errors import AfootError


@click.group()
def models() -> None:
    """Manage the downloaded networks. AFOOT_MODELS names their folder."""


@models.command()
@options.config
def pull(config: Path | None) -> None:
    """Fetch each model that is missing or damaged; with --config, only those that these settings need."""
    from afoot_keypoints.models.catalogue import fetched_for
    from afoot_keypoints.models.fetch import fetch
    from afoot_keypoints.models.install import is_intact

    backend = live_settings(config).keypoints.backend if config else "blazepose"
    fetch([model for model in fetched_for(backend) if not is_intact(model)])
    _print_status()


@models.command("list")
def show() -> None:
    """Say which models are installed."""
    _print_status()


def _print_status() -> None:
    from afoot_keypoints.models.catalogue import MODELS, OPENPOSE, model_folder
    from afoot_keypoints.models.install import is_intact

    print(model_folder())
    for model in (*MODELS, *OPENPOSE.values()):
        absent = "missing" if model in MODELS else "optional"
        status = "installed" if is_intact(model) else "damaged" if model.path.exists() else absent
        print(f"  {model.name:20} {status:10} {model.purpose}")


@models.command("import")
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")
def import_files(files: tuple[Path, ...]) -> None:
    """Install from files fetched elsewhere.

    They are the mediapipe 0.10.21 wheel, DETR's model.safetensors, or the .prototxt and .caffemodel of OpenPose's
    BODY_25 or COCO network, which CMU licenses for non-commercial research only.
    """
    from afoot_keypoints.models.install import install

    prototxts, caffemodels = ([f for f in files if f.suffix.lower() == end] for end in (".prototxt", ".caffemodel"))
    if prototxts or caffemodels:
        from afoot_keypoints.openpose.importing import import_caffe

        print(import_caffe(prototxts, caffemodels))
    for file in files:
        if file.suffix.lower() == ".onnx":
            raise AfootError(f"{file.name} needs no import: name it as 'model' under 'keypoints' in the settings")
        if file not in prototxts + caffemodels:
            install(file)
    _print_status()
