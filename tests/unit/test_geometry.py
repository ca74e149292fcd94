import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afoot_keypoints import masks
from afoot_keypoints.crop import Crop
from afoot_keypoints.smoothing import Smoother
from afoot_pose.body import Body
from afoot_pose.posture import posture_features
from afoot_proto import boxes
from afoot_proto.skeleton import MIRRORED
from afoot_training.puppet import Pose, joints, placed
from support import figures

corner, side = st.floats(-500, 500), st.floats(1, 500)
box = st.builds(lambda x, y, w, h: (x, y, x + w, y + h), corner, corner, side, side)


def photo(pose):
    pixels = figures.CAMERA.project(joints(placed(pose, 0, 0)[None])[0])[0]
    return np.column_stack([pixels, np.ones(18)])


@given(box, box)
def test_overlaps_are_ordered_shares(a, b):
    assert 0 <= boxes.iou(a, b) <= boxes.overlap(a, b) + 1e-9 <= 1 + 1e-6
    assert boxes.iou(a, b) == pytest.approx(boxes.iou(b, a))


@given(st.floats(-np.pi, np.pi), st.floats(120, 400))
def test_a_point_in_a_crop_maps_back_to_the_picture(turn, size):
    crop = Crop(200, 150, size, turn)
    image = cv2.circle(np.zeros((300, 400), np.uint8), (220, 130), 5, 255, -1)
    rows, columns = np.nonzero(crop.cut(image, 256, cv2.BORDER_CONSTANT) > 127)
    assert crop.to_picture(np.array([[columns.mean(), rows.mean()]]), 256)[0] == pytest.approx([220, 130], abs=1)


@given(st.floats(-np.pi, np.pi))
def test_a_bodys_crop_has_its_head_at_the_top(angle):
    head = np.array([100 + 50 * np.cos(angle), 100 + 50 * np.sin(angle)])
    crop = Crop.of_body(np.array([100, 100]), head)
    assert crop.to_picture(np.array([[50, 10]]), 100)[0] == pytest.approx(head)


@given(st.integers(0, 59), st.integers(0, 39), st.floats(0, 15))
def test_rounding_out_equals_a_whole_distance_transform(x, y, pixels):
    mask = masks.of_box((x, y, x + 3, y + 5), (40, 60))
    assert (masks.rounded_out(mask, pixels) == (masks.distance(mask) <= pixels)).all()


@given(st.floats(0.3, 5), corner, corner)
def test_posture_features_ignore_place_and_size(scale, x, y):
    skeleton = photo(figures.CHAIR)
    moved = skeleton * (scale, scale, 1) + (x, y, 0)
    assert posture_features(Body.of(moved)) == pytest.approx(posture_features(Body.of(skeleton)), abs=1e-6)


@pytest.mark.parametrize("yaw", [0, 180])
def test_slant_is_to_the_persons_own_side_from_front_and_back(models, yaw):
    skeleton = photo(Pose(yaw=yaw, roll=28))
    skeleton[[8, 9, 10, 11, 12, 13]] = photo(Pose(yaw=yaw))[[8, 9, 10, 11, 12, 13]]
    skeleton[[0, 1, 2, 5, 16, 17], 0] += skeleton[[8, 11], 0].mean() - photo(Pose(yaw=yaw, roll=28))[[8, 11], 0].mean()
    assert models.posture(Body.of(skeleton)) == "slanted_left"
    assert models.posture(Body.of(skeleton[MIRRORED] * (-1, 1, 1))) == "slanted_right"


def test_too_few_joints_give_unknown(models):
    skeleton = photo(figures.STAND)
    assert models.posture(Body.of(skeleton)) == "standing"
    skeleton[[9, 10, 12, 13], 2] = 0
    assert models.posture(Body.of(skeleton)) == models.posture(Body.of(np.zeros((18, 3)))) == "unknown"


def test_smoothing_calms_jitter_and_keeps_up_with_a_fall():
    smooth, noise = Smoother(np.zeros(1), 0), np.random.default_rng(0).normal(0, 1, (60, 1))
    assert np.std([smooth(value, (n + 1) / 30, 200) for n, value in enumerate(noise)]) < 0.7
    assert [smooth(np.array([10.0 * n]), 2 + n / 30, 200) for n in range(1, 16)][-1] > 145
