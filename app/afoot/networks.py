"""Gets the downloaded networks ready on first use."""

import logging
import subprocess
import sys

from afoot_keypoints.backend import Backend
from afoot_keypoints.blazepose.networks import BlazePose
from afoot_keypoints.models.catalogue import DETECTOR, FURNITURE, LANDMARKS, Model
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Network

log = logging.getLogger(__name__)


def ready_networks(chosen: Network | None = None, threads: int = 1) -> Backend:
    """Watching without the furniture model beats not watching, so failing to fetch that one is only a warning."""
    _fetch_missing(DETECTOR, LANDMARKS)
    try:
        _fetch_missing(FURNITURE)
    except AfootError as error:
        log.warning("%s. Until then, a nap on a bed or sofa may raise an alert", error)
    networks = BlazePose(threads)
    networks.load()
    return networks


def _fetch_missing(*models: Model) -> None:
    if missing := [model for model in models if not model.path.exists()]:
        # In a process of its own, because converting takes memory that Python would keep.
        command = [sys.executable, "-P", "-m", "afoot_keypoints.models.fetch", *(model.name for model in missing)]
        if (child := subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)).returncode:
            raise AfootError(child.stdout.strip() or "fetching a model was interrupted; run 'afoot models pull'")
