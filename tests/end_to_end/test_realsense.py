import json
import subprocess
import sys
import time

import cv2
import numpy as np
import pyrealsense2 as rs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import afoot as api
from afoot_capture.feed import Feed
from afoot_capture.hints import Hints
from afoot_capture.inputs import open_input
from afoot_capture.sources import open_source
from afoot_keypoints.depth.floor import find_floor
from afoot_keypoints.depth.lifting import lift
from afoot_proto.home import Camera
from afoot_proto.observations import Depth
from support.depth import SERIAL, Room, SoftwareCamera, depth_of_fall
from support.servers import afoot, eventually
from support.stack import Stack
from support.video import DATA, FPS, alerts, final_postures, frames, held

LANDS_S = 2.6
SAMPLES = DATA / "realsense"


@pytest.fixture(scope="module")
def recordings(clips, analyzer, tmp_path_factory):
    """One real fall, onto the floor and onto a bed. Only the depth differs."""
    folder, images = tmp_path_factory.mktemp("realsense"), held(frames(clips / "le2i-01.mp4"), 8)
    made = {}
    for name, bed_m, holes in (("floor", 0, 0.15), ("bed", 0.5, 0.15), ("no depth", 0.5, 1)):
        depths = depth_of_fall(analyzer, images, LANDS_S, bed_m, holes)
        made[name] = SoftwareCamera(depths[0]).record(folder / f"{name} é.db3", images, depths)
    return made


def test_height_tells_a_bed_from_the_floor(recordings, tmp_path):
    floor, bed = (api.analyze(recordings[name]) for name in ("floor", "bed"))
    assert [incident.fell for incident in alerts(floor)] == [True] and not bed.incidents
    assert final_postures(floor) == final_postures(bed) == ["lying"]
    assert floor.frames >= 141 and floor.duration_s == pytest.approx(14.3, abs=0.25) and not floor.truncated
    afoot("analyze", recordings["bed"], "--keypoints", kept := tmp_path / "bed.jsonl")
    (person,) = json.loads(kept.read_text().splitlines()[-1])["people"]
    assert person["heights"]["trunk_low_m"] == pytest.approx(0.7, abs=0.08) and not api.analyze(kept).incidents


def test_a_depth_of_zero_is_unknown_and_the_picture_decides(recordings):
    people = []
    (analysis,) = api.Analyzer()(recordings["no depth"], on_step=lambda step: people.extend(step.skeletons.people))
    assert len(alerts(analysis)) == 1 and not any(person.joints_m or person.heights for person in people)


def test_depth_crosses_rabbitmq(recordings, broker, tmp_path):
    cameras = {name: {"source": str(recordings[name])} for name in ("floor", "bed")}
    with Stack(tmp_path, broker, {"cameras": cameras, "delays": {"fall_s": 2}}) as stack:
        eventually(lambda: stack.postures("floor") == stack.postures("bed") == ["lying"], 90)
        eventually(lambda: any(each["alerted_at"] for each in stack.incidents()))
        assert [each["camera"] for each in stack.state()["incidents"]] == ["floor"]


def test_real_people_have_human_bones(clips, tmp_path):
    images = [cv2.imread(path)[..., ::-1] for path in sorted(SAMPLES.glob("living-room/colour-*"))]
    maps = [cv2.imread(path, cv2.IMREAD_UNCHANGED) for path in sorted(SAMPLES.glob("living-room/depth-*"))]
    depths, people = [Depth(mm, (617.25, 617.55), (317.39, 245.98)) for mm in maps], []
    path = SoftwareCamera(depths[0]).record(tmp_path / "room.db3", images, depths)
    list(api.Analyzer(every_frame=True)(path, on_step=lambda step: people.extend(step.skeletons.people)))
    joints = np.array([[joint or (np.nan,) * 3 for joint in person.joints_m] for person in people if person.joints_m])
    assert len({person.person for person in people}) == 2 and len(joints) > 20
    bones = {(2, 5): (0.2, 0.45), (2, 3): (0.14, 0.4), (3, 4): (0.14, 0.35), (1, 8): (0.35, 0.65), (8, 9): (0.18, 0.5)}
    for (a, b), (shortest_m, longest_m) in bones.items():
        lengths = np.linalg.norm(joints[:, a] - joints[:, b], axis=1)
        assert shortest_m < np.nanquantile(lengths, 0.1) and np.nanquantile(lengths, 0.9) < longest_m


def test_gait_is_in_metres(clips, tmp_path):
    images = [cv2.resize(image, (640, 360)) for image in frames(DATA / "walk-tests" / "walk-1080p.mp4")]
    room, random = Room((640, 360)), np.random.default_rng(0)
    depths = [room.as_sensed(np.full((360, 640), 6 - 1.1 * n / FPS), random) for n in range(len(images))]
    (trial,) = api.assess("gait", SoftwareCamera(depths[0]).record(tmp_path / "walk.db3", images, depths)).trials
    assert trial.numbers["speed_m_per_s"] == pytest.approx(1.1, rel=0.08)


def test_a_real_bag_is_aligned_and_turned(clips):
    upright, turned = (
        next(iter(open_input(SAMPLES / "d435-one-frame.bag", Hints(clockwise=degrees))[0])).frame("")
        for degrees in (0, 90)
    )
    assert 200 < np.median(upright.depth.mm[upright.depth.mm > 0]) < 5000
    assert upright.depth.mm.shape[1] / len(upright.depth.mm) == pytest.approx(upright.width / upright.height, abs=0.01)
    assert (np.rot90(turned.depth.mm) == upright.depth.mm).all() and turned.width == upright.height


@given(st.floats(1.2, 2.6), st.floats(15, 55), st.floats(-15, 15), st.integers(0, 99))
def test_the_floor_is_the_lowest_plane_not_the_largest(height_m, down_deg, roll_deg, seed):
    room = Room((160, 120), height_m, down_deg, roll_deg)
    metres = room.empty.copy()
    metres[:, :115] = np.minimum(metres, room.level(0.5))[:, :115]
    floor = find_floor(room.as_sensed(metres, np.random.default_rng(seed)))
    assert floor.camera_m == pytest.approx(height_m, abs=0.06)


def test_neither_a_wall_nor_a_bed_that_hides_the_floor_is_a_floor():
    room, random = Room(down_deg=10, wall_m=2), np.random.default_rng(0)
    assert find_floor(room.as_sensed(room.empty, random)) is None
    assert find_floor(Room().as_sensed(Room().level(0.5), random), [(0, 0, 1, 1)]) is None


def test_a_joint_on_a_hole_or_beside_its_limb_stays_on_the_body():
    mm, joints = np.full((240, 320), 5000, np.uint16), np.zeros((18, 3))
    mm[60:140, 140:180] = mm[62:67, 100:140] = 2000  # a trunk, and a thin arm
    joints[[1, 2, 3, 5, 6, 8, 11]] = [
        (160, 64, 1), (142, 64, 1), (104, 69, 1), (178, 64, 1), (220, 64, 1), (148, 135, 1), (172, 135, 1),
    ]  # fmt: skip
    mm[128:142, 140:156] = 0
    points = lift(Depth(mm, (280, 280), (160, 120)), joints)
    assert points[[1, 2, 3, 5, 8, 11], 2] == pytest.approx(2) and np.isnan(points[6]).all()


def test_a_live_camera_is_found_by_serial_and_again_after_unplugging(monkeypatch, tmp_path):
    """A recording in librealsense's list of devices stands for the camera, and its end for the unplugging."""
    room, random, sent, plugged, context = Room(), np.random.default_rng(0), [], [], rs.context
    depth = room.as_sensed(room.empty, random)
    images = random.integers(0, 255, (40, 240, 320, 3), np.uint8)
    path = SoftwareCamera(depth).record(tmp_path / "camera.db3", images, [depth] * len(images))
    monkeypatch.setattr(rs, "context", lambda: plugged[0] if plugged else context())
    settings = Camera(f"realsense:{SERIAL}")
    (feed := Feed("den", settings, open_source(settings, time.time), time.time, sent.append, bool)).start()
    try:
        for _ in range(2):
            eventually(lambda: "no RealSense is plugged in" in (feed.health(time.time()).problem or ""))
            assert not feed.health(time.time()).expected
            sent.clear()
            own = context()
            plugged[:] = own, own.load_device(str(path))
            assert eventually(lambda: [frame for frame in sent if frame.depth])[0].depth.mm.shape == (240, 320)
            with pytest.raises(api.AfootError, match=f"not plugged in; found realsense:{SERIAL}"):
                next(iter(open_source(Camera("RealSense:1"), time.time)))
            plugged.clear()
    finally:
        feed.stop()
        feed.join(15)


def test_a_broken_recording_and_a_missing_extra_are_named(clips, tmp_path):
    (cut := tmp_path / "cut.bag").write_bytes((SAMPLES / "d435-one-frame.bag").read_bytes()[:500_000])
    assert (run := afoot("analyze", cut)).returncode == 2 and "cut.bag: not a RealSense recording" in run.stderr
    without = "import sys; sys.modules['pyrealsense2'] = None; from afoot.__main__ import main; main()"
    for command in (["analyze", cut], ["watch", "realsense"]):
        run = subprocess.run([sys.executable, "-c", without, *command], cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 2 and "pip install 'afoot[realsense]'" in run.stderr
