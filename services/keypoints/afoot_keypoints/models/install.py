"""Checks a publisher's file, converts it, and puts it in the model folder whole."""

import hashlib
import zipfile
from pathlib import Path
from pkgutil import resolve_name

from afoot_keypoints.models.catalogue import MODELS, Kept, Model, model_folder
from afoot_runtime.errors import AfootError
from afoot_runtime.files import replacing
from afoot_runtime.inference import load_network

MAX_BYTES = 200_000_000


def install(file: Path) -> list[Model]:
    """Install the models in a publisher's file: the mediapipe wheel, one of its networks, or DETR's weights."""
    try:
        originals = {hashlib.sha256(data).hexdigest(): data for data in _contents(file)}
    except OSError as error:
        raise AfootError(f"{file}: {error.strerror}") from None
    except zipfile.BadZipFile:
        originals = {}
    models = [model for model in MODELS if model.sha256 in originals]
    if not models:
        raise AfootError(f"{file.name} is cut off, damaged, or not a model that Afoot uses: its hash is unknown")
    for model in models:
        save(model, resolve_name(model.converter)(originals[model.sha256]))
        load_network(model.path)  # compiles it now, so that the first analysis starts quickly
    return models


def is_intact(model: Kept) -> bool:
    try:
        with model.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == model.path.with_suffix(".sha256").read_text()
    except OSError:
        return False


def _contents(file: Path) -> list[bytes]:
    if not zipfile.is_zipfile(file):
        return [file.read_bytes()] if file.stat().st_size <= MAX_BYTES else []
    wanted = {model.original for model in MODELS}
    with zipfile.ZipFile(file) as wheel:
        return [wheel.read(part) for part in wheel.infolist() if part.filename in wanted and part.file_size < MAX_BYTES]


def save(model: Kept, onnx: bytes) -> None:
    try:
        model_folder().mkdir(parents=True, exist_ok=True)
        with replacing(model.path) as partial:
            partial.write_bytes(onnx)
            model.path.with_suffix(".sha256").write_text(hashlib.sha256(onnx).hexdigest())
    except OSError as error:
        raise AfootError(f"cannot write to the model folder {model_folder()}: {error.strerror}") from None
