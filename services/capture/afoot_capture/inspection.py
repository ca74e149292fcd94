"""What set-up asks of a camera: whether it works, and what its room looks like."""

import base64
import math
import time
from collections.abc import Generator
from contextlib import closing
from typing import cast

import cv2
import numpy as np
import simplejpeg

from afoot_capture.cameras import is_camera
from afoot_capture.liveness import BLANK, MIN_DETAIL, detail
from afoot_capture.pictures import Picture
from afoot_capture.sources import open_source
from afoot_proto import boxes
from afoot_proto.home import Camera, Zones
from afoot_proto.observations import Frame, Skeletons

SNAPSHOT_PX = 640
SHADING_CELLS = 24  # along the longer side: across a room, a whole head is one or two
SHORTEST_EDGE_PX = 40
INK, PAPER = 20, (70, 245)  # grey levels


def try_camera(camera: Camera) -> str:
    """A line on its first picture, or else an `AfootError`."""
    with closing(cast(Generator[Picture | Skeletons], iter(open_source(camera, time.time)))) as items:
        first = next(items)
        if isinstance(first, Skeletons):
            return "it holds skeletons"
        size = f"it gives {first.pixels.width}x{first.pixels.height} pictures"
        return f"{size}, but {BLANK}" if is_camera(camera.source) and detail(first.thumbnail()) < MIN_DETAIL else size


def snapshot(frame: Frame, zones: Zones) -> str:
    """A sketch of the room, as a JPEG in base 64. Ignored zones are black, because nobody has looked for people there.

    Someone who has never moved can pass for furniture, so the picture itself is never sent.
    """
    scale = SNAPSHOT_PX / max(frame.image.shape[:2])
    size = [max(1, round(scale * side)) for side in frame.image.shape[1::-1]]
    grey = cv2.resize(cv2.cvtColor(frame.image, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    image = _blacked_out(_sketch(_blacked_out(grey, zones)), zones)  # twice, as shading spreads past a zone's edge
    return base64.b64encode(simplejpeg.encode_jpeg(image[..., None], colorspace="GRAY")).decode()


def _sketch(grey: np.ndarray) -> np.ndarray:
    """Coarse shading, and the long straight edges that walls and furniture have and faces lack."""
    grey = cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX)
    cells = [max(1, round(SHADING_CELLS * side / SNAPSHOT_PX)) for side in grey.shape[::-1]]
    shading = cv2.normalize(cv2.resize(grey, cells, interpolation=cv2.INTER_AREA), None, *PAPER, cv2.NORM_MINMAX)
    sketch = cv2.resize(shading, grey.shape[::-1], interpolation=cv2.INTER_CUBIC)
    edges = cv2.createLineSegmentDetector(scale=0.5).detect(grey)[0] if min(grey.shape) >= SHORTEST_EDGE_PX else None
    for start, end in [] if edges is None else edges.reshape(-1, 2, 2).round().astype(int).tolist():
        if math.dist(start, end) >= SHORTEST_EDGE_PX:
            cv2.line(sketch, start, end, INK, 2, cv2.LINE_AA)
    return sketch


def _blacked_out(grey: np.ndarray, zones: Zones) -> np.ndarray:
    for zone in zones.ignore:
        left, top, right, bottom = boxes.scaled(zone, *grey.shape[::-1])
        cv2.rectangle(grey, (int(left), int(top)), (round(right), round(bottom)), 0, cv2.FILLED)
    return grey
