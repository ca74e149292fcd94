"""From maps to people, and from people to what tracking asks."""

import numpy as np
import pytest

from afoot_keypoints.crop import Crop
from afoot_keypoints.openpose.backend import OpenPose
from afoot_keypoints.openpose.decode import MAX_PEAKS, decode
from afoot_keypoints.openpose.layout import BODY_25, COCO
from afoot_keypoints.openpose.sightings import sighting_of
from afoot_proto.observations import CLEAR
from support.pose_maps import FIGURE, crowd, draw, recovered

IMAGE = np.zeros((368, 656, 3), np.uint8)


def standing(x, peak=0.8):
    return np.column_stack([200 * FIGURE[[*range(8), *range(9, 19)]] + (x, 100), np.full(18, peak)])


@pytest.mark.parametrize("layout", [COCO, BODY_25], ids=lambda layout: layout.name)
def test_up_to_ten_overlapping_people_are_recovered_to_a_tenth_of_a_pixel(layout):
    for count in range(1, 11):
        people = crowd(count, layout, seed=count)
        assert recovered(people, decode(draw(people, layout), layout)), count


def test_two_thighs_in_one_line_go_to_their_own_people():
    people = np.array([standing(300), standing(300) + np.array([0, 40, 0])])[..., :2]
    assert recovered(people, decode(draw(people, COCO), COCO))


def test_a_hidden_joint_is_missing_and_the_rest_stay_together():
    (person,) = people = crowd(1, COCO, seed=0)
    maps = draw(people, COCO)
    maps[[0, 4]] = 0  # without a nose, the head hangs on by the ears
    (found,) = decode(maps, COCO)
    assert not found[[0, 4]].any() and np.allclose(np.delete(found[:, :2] - person, [0, 4], 0), 0, atol=0.1)


def test_empty_flat_and_noisy_maps_are_decoded_within_bounds():
    shape = COCO.channels, 46, 82
    assert (
        decode(np.zeros(shape, np.float32), COCO).shape == decode(np.ones(shape, np.float32), COCO).shape == (0, 18, 3)
    )
    found = decode(np.random.default_rng(0).random(shape, np.float32), COCO)
    assert len(found) <= 6 * MAX_PEAKS and ((found[..., :2] >= 0) & (found[..., :2] <= (656, 368))).all()


def test_a_missed_joint_gets_a_likely_place_and_no_confidence():
    whole, half = standing(300), standing(300)
    half[8:14] = 0
    clear, vague = sighting_of(whole), sighting_of(half)
    assert clear.sharpness > CLEAR > vague.sharpness and clear.presence == 1
    assert not vague.found[8:14].any() and not vague.joints[8:14, 2].any()
    assert np.abs(vague.joints - clear.joints)[:, :2].max() < 30
    assert vague.next_crop.side == pytest.approx(1.4 * 200, rel=0.15)


def test_any_three_joints_make_a_finite_sighting():
    random = np.random.default_rng(0)
    for _ in range(300):
        joints = np.zeros((18, 3))
        joints[random.choice(18, 3, replace=False)] = random.choice([0.1, 1], (3, 3))  # often all in one place
        sighting = sighting_of(joints)
        assert np.isfinite([*sighting.joints.ravel(), sighting.next_crop.side, sighting.next_crop.turn]).all()


def test_one_run_answers_every_question_about_a_frame():
    runs = []
    backend = OpenPose(lambda images: runs.append(len(images)) or [np.array([standing(200), standing(300)])])
    left, right = (crop for _, crop in backend.detect(IMAGE, Crop(328, 184, 656), 0.5))
    assert [backend.look(IMAGE, crop).joints[1, 0] for crop in (left, right)] == [200, 300]
    assert [crop for _, crop in backend.detect(IMAGE, Crop(320, 160, 100), 0.5)] == [right]
    assert backend.look(IMAGE, Crop(600, 160, 280)).presence == 0 and runs == [1]
    backend.look(IMAGE.copy(), left)
    assert runs == [1, 1]
