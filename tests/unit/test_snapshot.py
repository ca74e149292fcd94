"""A set-up snapshot shows the room, and nobody who was missed in it."""

import base64

import cv2
import numpy as np
import pytest
import simplejpeg

from afoot_capture.inspection import snapshot
from afoot_proto.home import Zones
from afoot_proto.observations import Frame
from support.video import frames, watch


def taken(image, **zones):
    frame = Frame("room", 0, 0, *image.shape[1::-1], image)
    return simplejpeg.decode_jpeg(base64.b64decode(snapshot(frame, Zones(**zones))))


def furnished():
    return cv2.rectangle(np.full((480, 640, 3), 200, np.uint8), (100, 250), (400, 400), (30, 90, 30), cv2.FILLED)


def test_someone_who_is_plain_in_the_picture_is_not_found_in_its_sketch(analyzer, clips):
    image = frames(clips / "le2i-01.mp4", 1.5, 1.6)[0]
    assert watch(analyzer, [image] * 5).postures and not watch(analyzer, [taken(image)] * 5).postures


def test_detail_of_a_faces_size_and_colour_leave_no_trace():
    faces = furnished(), furnished()
    for image, pattern in zip(faces, (np.indices((6, 6)).sum(0) % 2, np.indices((6, 6)).sum(0) % 2 == 0), strict=True):
        image[100:148, 480:528] = np.kron(pattern, np.ones((8, 8)))[..., None] * (160, 90, 60) + 40
    one, other = (taken(image).astype(int) for image in faces)
    assert np.abs(one - other).max() < 12 and np.ptp(one, axis=2).max() == 0


def test_furniture_keeps_its_edges_and_an_ignored_zone_is_black_and_leaks_nothing():
    lit, zones = furnished(), [(0.75, 0.1, 0.95, 0.4)]
    lit[60:180, 490:600] = 0
    sketch = taken(furnished(), ignore=zones)
    assert sketch[248:252, 120:380].min(0).max() < 50 and sketch[60:180, 490:600].max() < 10
    assert np.array_equal(sketch, taken(lit, ignore=zones))


@pytest.mark.parametrize("shape", [(1, 1), (2, 1280), (1280, 719)])
def test_a_blank_picture_of_any_shape_has_one(shape):
    assert max(taken(np.zeros((*shape, 3), np.uint8)).shape) == 640
