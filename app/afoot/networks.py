"""Gets the downloaded networks ready on first use."""

import logging
import subprocess
import sys
from pathlib import Path

from afoot_keypoints.backend import Backend
from afoot_keypoints.blazepose.networks import BlazePose
from afoot_keypoints.models.catalogue import DETECTOR, FURNITURE, LANDMARKS, OPENPOSE, Model
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Network

log = logging.getLogger(__name__)

GPU_BATCH = 8


def ready_networks(chosen: Network | None = None, threads: int = 1, glances: bool = True) -> Backend:
    """Watching without the furniture model beats not watching, so failing to fetch that one is only a warning."""
    networks = (
        open_openpose(chosen, threads) if chosen and chosen.backend == "openpose" else _blazepose(threads, glances)
    )
    try:
        _fetch_missing(FURNITURE)
    except AfootError as error:
        log.warning("%s. Until then, a nap on a bed or sofa may raise an alert", error)
    return networks


def open_openpose(chosen: Network, threads: int = 1) -> Backend:
    """It has run once, on the chosen device, by the time that it is returned."""
    from afoot_keypoints.openpose.backend import OpenPose
    from afoot_keypoints.openpose.network import PoseNetwork

    network = PoseNetwork(_openpose_file(chosen), chosen.sides, chosen.gpu, chosen.half, threads)
    return OpenPose(network, chosen.batch or (1 if chosen.gpu is None else GPU_BATCH))


def _openpose_file(chosen: Network) -> Path:
    from afoot_keypoints.models.install import is_intact

    if chosen.is_file:
        return Path(chosen.model)
    advice = "run 'afoot models import PROTOTXT CAFFEMODEL' on CMU's two files"
    for name, model in OPENPOSE.items():
        if chosen.model in ("", name) and model.path.exists():
            if not is_intact(model):
                raise AfootError(f"{model.name} is damaged; {advice}")
            return model.path
    raise AfootError(f"OpenPose's {chosen.model or 'body25 or coco'} network is not installed; {advice}")


def _blazepose(threads: int, glances: bool) -> BlazePose:
    _fetch_missing(DETECTOR, LANDMARKS)
    networks = BlazePose(threads, glances)
    networks.load()
    return networks


def _fetch_missing(*models: Model) -> None:
    if missing := [model for model in models if not model.path.exists()]:
        # In a process of its own, because converting takes memory that Python would keep.
        command = [sys.executable, "-P", "-m", "afoot_keypoints.models.fetch", *(model.name for model in missing)]
        if (child := subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)).returncode:
            raise AfootError(child.stdout.strip() or "fetching a model was interrupted; run 'afoot models pull'")
