"""Real video, through the keypoints, pose and alerts cores."""

import cv2
import numpy as np
import pytest

from support.video import alerts, final_postures, frames, held, warped, watch


@pytest.fixture(scope="module")
def fall(clips):
    """Someone walks into an empty room, and lies across the picture from 3.2 s."""
    return frames(clips / "le2i-01.mp4")


def one_lasting_alert(analysis):
    (alert,) = alerts(analysis)
    assert alert.end_s is None
    return alert


def test_scenario_1_ten_minutes_without_moving(analyzer, fall):
    analysis = watch(analyzer, held(fall, 600))
    alert = one_lasting_alert(analysis)
    assert alert.fell and alert.alert_s == pytest.approx(alert.start_s + 10) and 1.9 < alert.start_s < 4
    assert final_postures(analysis) == ["lying"]
    assert analysis.frames_analysed < 0.12 * analysis.frames


@pytest.mark.parametrize("clip", ["urfd-fall-01", "urfd-fall-19", "upfall-a01-t1-c2", "upfall-a03-t1-c2"])
def test_scenarios_2_and_4_towards_the_camera_and_face_down(analyzer, clips, clip):
    assert one_lasting_alert(watch(analyzer, held(frames(clips / f"{clip}.mp4"), 12))).fell


def test_scenario_3_behind_a_table(analyzer, fall):
    hidden = [cv2.rectangle(image.copy(), (40, 105), (215, 190), (110, 75, 50), -1) for image in fall]
    analysis = watch(analyzer, held(hidden, 35))
    one_lasting_alert(analysis)
    assert final_postures(analysis) == ["lying"]


def test_scenario_3_half_out_of_the_picture(analyzer, fall):
    one_lasting_alert(watch(analyzer, held([image[:, 120:] for image in fall], 35)))


@pytest.mark.parametrize("clip", ["le2i-01", "le2i-18", "urfd-fall-14", "upfall-a05-t1-c1"])
def test_scenario_6_already_on_the_floor(analyzer, clips, clip):
    alert = one_lasting_alert(watch(analyzer, held(frames(clips / f"{clip}.mp4")[-1:], 40)))
    assert not alert.fell and alert.alert_s == pytest.approx(alert.start_s + 30)


def test_scenario_8_someone_walks_past(analyzer, clips, fall):
    walk = frames(clips / "le2i-63.mp4")
    walkers = [cv2.dilate((cv2.absdiff(image, fall[0]).max(2) > 45).astype("u1"), None) for image in walk]
    together = [np.where(mask[..., None], image, fall[-1]) for image, mask in zip(walk, walkers, strict=True)]
    analysis = watch(analyzer, held(fall, 3) + together + held(fall[-1:], 10))
    assert one_lasting_alert(analysis).start_s < 4
    assert len({span.person for span in analysis.postures}) > 1


def test_scenario_9_grey_and_noisy(analyzer, fall):
    rng = np.random.default_rng(0)
    grey = [image.mean(2, keepdims=True) * 0.6 + rng.normal(0, 5, (240, 320, 1)) for image in held(fall, 12)]
    one_lasting_alert(watch(analyzer, [image.clip(0, 255).astype("u1").repeat(3, 2) for image in grey]))


@pytest.mark.parametrize("light", [0.0, 0.2])
def test_scenario_9_the_light_goes_out_and_comes_back(analyzer, fall, light):
    one_lasting_alert(watch(analyzer, fall + held([(fall[-1] * light).astype("u1")], 20) + held(fall[-1:], 40)))


@pytest.mark.parametrize("degrees", [-15, 15])
def test_scenario_10_tilted(analyzer, fall, degrees):
    one_lasting_alert(watch(analyzer, held([warped(image, degrees) for image in fall], 12)))


def test_a_knock_to_the_camera_neither_ends_nor_repeats_the_incident(analyzer, fall):
    one_lasting_alert(watch(analyzer, held(fall, 2) + held([warped(fall[-1], x=14, y=6)], 45)))


def test_rising_ends_it_and_a_second_fall_is_a_new_one(analyzer, fall):
    first, second = alerts(watch(analyzer, held(fall, 10) + fall[::-1] + held(fall, 12)))
    assert first.alert_s < first.end_s < second.start_s and second.end_s is None
