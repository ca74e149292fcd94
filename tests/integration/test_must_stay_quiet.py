"""Real video, through the keypoints, pose and alerts cores."""

import cv2
import numpy as np
import pytest

from support.video import alerts, final_postures, frames, held, warped, watch


@pytest.fixture(scope="module")
def empty(clips):
    return frames(clips / "le2i-01.mp4", 0, 0.1)[0]


@pytest.mark.parametrize("clip", ["urfd-adl-11", "urfd-adl-36", "urfd-adl-37"])
def test_scenario_11_lying_on_a_bed(analyzer, clips, clip):
    analysis = watch(analyzer, held(frames(clips / f"{clip}.mp4"), 60))
    assert alerts(analysis) == [] and final_postures(analysis) == ["lying"]


@pytest.mark.parametrize("clip", ["urfd-adl-01", "urfd-adl-05", "upfall-a09-t1-c1", "misc-picks-up"])
def test_scenario_12_crouching_and_picking_up(analyzer, clips, clip):
    assert alerts(watch(analyzer, held(frames(clips / f"{clip}.mp4"), 60))) == []


def test_scenario_13_people_come_and_go(analyzer, clips):
    (analysis,) = analyzer(clips / "misc-people-come-and-go.mp4")
    assert alerts(analysis) == [] and len({span.person for span in analysis.postures}) >= 4


def test_scenario_14_one_stands_and_one_sits(analyzer, clips):
    analysis = watch(analyzer, held(frames(clips / "upfall-a07-t1-c2.mp4"), 35))
    assert analysis.incidents == []
    assert sorted(final_postures(analysis)) == ["sitting", "standing"]


def test_scenario_15_a_cat(analyzer, clips):
    assert alerts(watch(analyzer, held(frames(clips / "misc-cat.mp4"), 45))) == []


def test_scenario_15_a_robot_vacuum_a_coat_and_a_moved_chair(analyzer, empty):
    vacuum = [cv2.ellipse(empty.copy(), (290 - 3 * n, 205), (20, 10), 0, 0, 360, (30, 30, 30), -1) for n in range(60)]
    coat = cv2.fillPoly(vacuum[-1].copy(), [np.array([(170, 170), (230, 160), (262, 185), (205, 205)])], (40, 50, 90))
    chair = coat.copy()
    chair[150:215, 60:110] = empty[70:135, 245:295]
    assert watch(analyzer, held([empty], 2) + vacuum + held([coat], 10) + held([chair], 45)).incidents == []


def test_scenario_15_the_light_changes_and_the_camera_is_knocked_and_pans(analyzer, empty):
    dusk = [(empty * light).astype("u1") for light in np.linspace(1, 0.3, 100)]
    pan = [warped(empty, x=2 * n) for n in range(60)]
    assert watch(analyzer, dusk + held([empty], 5) + held([warped(empty, 4, 9, 5)], 5) + held(pan, 40)).incidents == []


def test_scenario_15_the_camera_pans_past_someone_standing(analyzer, clips):
    walk = frames(clips / "urfd-adl-24.mp4")
    assert (
        alerts(watch(analyzer, held([warped(image, x=40 * np.sin(n / 9)) for n, image in enumerate(walk)], 40))) == []
    )


def test_scenarios_16_and_22_a_masked_television_at_any_resolution(analyzer, clips):
    room = cv2.resize(frames(clips / "urfd-adl-01.mp4", 0, 0.1)[0], (640, 480))
    shown = [room.copy() for _ in frames(clips / "le2i-01.mp4")]
    for image, programme in zip(shown, frames(clips / "le2i-01.mp4"), strict=True):
        image[200:440, 40:360] = programme
    evening = held(shown, 12) + held([cv2.resize(image, (960, 540)) for image in shown], 12)
    assert watch(analyzer, evening).postures
    assert watch(analyzer, evening, ignore=((0.05, 0.4, 0.58, 0.93),)).postures == []


def test_scenario_22_a_rest_zone_still_fits_at_another_resolution(analyzer, clips):
    fall = frames(clips / "le2i-01.mp4")
    larger = held(fall[:1], 3) + held([cv2.resize(image, (960, 540)) for image in fall], 15)
    assert len(alerts(watch(analyzer, larger))) == 1
    assert alerts(watch(analyzer, larger, rest=((0.15, 0.35, 0.7, 0.85),))) == []


def test_scenario_17_no_legs_are_invented(analyzer, clips):
    steps = []
    upper = [image[:290] for image in frames(clips / "upfall-a07-t1-c1.mp4", 0, 4)]
    analysis = watch(analyzer, held(upper, 35), steps.append)
    people = [person for step in steps for person in step.skeletons.people if person.seen]
    assert people and all(person.keypoints[ankle][2] < 0.25 for person in people for ankle in (10, 13))
    assert analysis.incidents == [] and final_postures(analysis) == ["unknown"]


def test_scenario_18_up_again_in_five_seconds(analyzer, clips):
    fall = frames(clips / "le2i-01.mp4", 0, 4.5)
    (incident,) = watch(analyzer, held(fall + fall[:9:-1], 20)).incidents
    assert incident.alert_s is None and incident.end_s < 9
