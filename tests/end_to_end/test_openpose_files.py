import json
import shutil
import time

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import afoot as api
from afoot_capture.hints import Hints
from afoot_capture.inputs import files_in, open_input
from afoot_capture.sources import open_source
from afoot_proto.home import Camera
from afoot_runtime.errors import AfootError
from support.servers import Watch, afoot, eventually
from support.video import DATA

SAMPLES = DATA / "openpose"
FALL = SAMPLES / "v1.3-body25-urfd-fall-01"
BODY = np.array([[100 + 9 * joint, 50 + 20 * joint, 0.9] for joint in range(18)])


def write_frames(folder, frames, name="clip_{:012}_keypoints.json", encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    for number, people in frames.items():
        people = [{"pose_keypoints_2d": np.ravel(person).tolist()} for person in people]
        (folder / name.format(number)).write_text(json.dumps({"people": people}), encoding)
    return folder


def people_in(folder):
    return [
        [np.reshape(person["pose_keypoints_2d"], (-1, 3)) for person in json.loads(path.read_text())["people"]]
        for path in sorted(folder.iterdir())
    ]


def falls(folder, **options):
    (analysis,) = api.Analyzer(**options)(folder)
    return [(incident.fell, round(incident.start_s), incident.end_s) for incident in analysis.incidents]


@pytest.mark.parametrize(
    ("name", "frames", "people"),
    [
        ("v0.1-coco18-with-face-files", 20, 1),
        ("v1.1-coco18-upper-body", 60, 1),
        ("v1.2-body25-marching", 120, 1),
        ("body25-no-version", 30, 1),
        ("v1.3-body25-ten-people", 20, 10),
        ("v1.3-body25-urfd-adl-01", 150, 1),
        ("v1.3-body25b-two-people", 40, 2),
    ],
)
def test_real_folders_are_read_whole_and_raise_nothing(clips, name, frames, people):
    assert files_in(str(SAMPLES / name)) == [str(SAMPLES / name)]
    (analysis,) = api.Analyzer(fps=30, layout="body25b" if "25b" in name else None)(SAMPLES / name)
    assert analysis.frames == analysis.frames_analysed == frames and not analysis.incidents
    there = [{s.person for s in analysis.postures if s.start_s <= t_s <= s.end_s} for t_s in (0.4, analysis.duration_s)]
    assert len(there[0] & there[1]) >= people


def test_a_real_fall_stays_open_in_each_layout_and_scale(clips, tmp_path):
    assert (True, 4, None) in (expected := falls(FALL)) and all(end_s is None for _, _, end_s in expected)
    changes = {
        "shuffled": lambda joints: joints,
        "mpi": lambda joints: joints[[0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 8]],
        "from 0": lambda joints: joints / (640, 480, 1),
        "from -1": lambda joints: joints / (320, 240, 1) - (1, 1, 0),
    }
    for name, change in changes.items():
        frames = {n: list(map(change, people[:: 1 if n % 3 else -1])) for n, people in enumerate(people_in(FALL))}
        assert falls(write_frames(tmp_path / name, frames), size=(640, 480)) == expected
    with pytest.raises(AfootError, match="give --size"):
        open_input(tmp_path / "from -1")


def test_bones_that_contradict_the_layout_stop_the_run(clips):
    run = afoot("analyze", "--json", SAMPLES / "v1.3-body25b-two-people")
    assert (run.returncode, run.stdout) == (2, "") and "give --layout body25b" in run.stderr
    assert afoot("analyze", SAMPLES / "v1.3-body25b-two-people", "--layout", "BODY_25B").returncode == 0
    assert "give --layout body25\n" in afoot("analyze", FALL, "--layout", "body25b").stderr


@pytest.mark.parametrize(("name", "encoding"), [("{}.json", "utf-8-sig"), ("A 2_{:04}_KEYPOINTS.JSON", "utf-16")])
def test_people_keep_their_numbers_and_frames_their_times(tmp_path, name, encoding):
    other = BODY + np.array([400, 0, 0])
    write_frames(tmp_path, {8: [BODY, other], 9: [], 11: [other + 0.05, BODY]}, name, encoding)
    scenes = list(open_input(tmp_path, Hints(fps=10))[0])
    assert [(s.t_s, [p.person for p in s.people if p.seen]) for s in scenes] == [(0, [1, 2]), (0.1, []), (0.3, [2, 1])]
    assert (scenes[0].width, scenes[0].height) == (1280, 720)


def test_another_programs_json_does_not_make_an_openpose_folder(tmp_path):
    (tmp_path / "IMG_0001.json").write_text('{"shapes": []}')
    (tmp_path / "IMG_0001.jpg").touch()
    assert files_in(str(tmp_path)) == [str(tmp_path / "IMG_0001.jpg")]


def test_broken_files_are_named_and_skipped(tmp_path):
    write_frames(tmp_path, {0: [BODY], 1: [BODY[:17]], 2: [["a"]], 3: [BODY * 1e9], 4: [BODY] * 33, 7: [BODY]})
    for number, text in ((5, "[" * 100_000), (6, " " * 2**21), (8, '{"people": [{"pose_')):
        (tmp_path / f"clip_{number:012}_keypoints.json").write_text(text)
    run = afoot("analyze", "--json", tmp_path)
    result = json.loads(run.stdout)
    assert (run.returncode, result["frames_analysed"], result["truncated"]) == (0, 2, True)
    assert [n for n in range(9) if f"{n:012}_keypoints.json: " in run.stderr] == [1, 2, 3, 4, 5, 6, 8]
    with pytest.raises(AfootError, match="17 joints"):
        open_input(write_frames(tmp_path / "all", {0: [BODY[:17]]}))


NUMBERS = st.floats(-50, 700) | st.floats(0, 1) | st.just(0) | st.floats() | st.integers()
JSON = st.recursive(
    st.none() | NUMBERS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["people", "body_parts"]), inner),
)
PERSON = st.builds(
    lambda count, numbers: {"pose_keypoints_2d": (numbers * count)[:count]},
    st.sampled_from([45, 54, 75]),
    st.lists(NUMBERS, min_size=1, max_size=7),
)


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(JSON | st.fixed_dictionaries({"people": st.lists(PERSON | JSON, max_size=3)}), min_size=1, max_size=5))
def test_any_files_give_a_result_or_a_clear_error(analyzer, tmp_path_factory, contents):
    folder = tmp_path_factory.mktemp("fuzz")
    for number, content in enumerate(contents):
        (folder / f"{3 * number}_keypoints.json").write_text(json.dumps(content))
    try:
        (analysis,) = analyzer(folder)
    except AfootError as error:
        assert str(folder) in str(error)
    else:
        assert len(json.dumps(analysis.to_json(), allow_nan=False)) > 0 and analysis.frames_analysed <= len(contents)


def test_what_afoot_writes_reads_back(clips, tmp_path):
    clip, folder = clips / "le2i-01.mp4", tmp_path / "new" / "json"
    frames = json.loads(afoot("analyze", "--json", clip, "--write-json", folder).stdout)["frames"]
    assert sorted(path.name for path in folder.iterdir()) == [
        f"le2i-01_{frame:012}_keypoints.json" for frame in range(frames)
    ]
    assert people_in(folder)[20][0].shape == (18, 3) and falls(folder, fps=25) == [(True, 3, None)]
    assert "already holds" in afoot("analyze", clip, "--write-json", folder).stderr


def test_a_growing_folder_is_followed_past_half_written_files(clips, processes, webhook, tmp_path):
    (folder := tmp_path / "json").mkdir()
    watch = Watch(processes, tmp_path, folder, "--notify", webhook.url)
    for number, path in enumerate(sorted(FALL.iterdir())):
        with (folder / path.name).open("wb", buffering=0) as file:
            file.write(path.read_bytes()[:20])
            time.sleep(0.03)
            file.write(path.read_bytes()[20:] if number != 30 else b"")
    assert eventually(webhook.events)[0] == ("on_floor", "alert")
    assert watch.log.count("skipped") == 1 and "000000000030_keypoints.json: half-written" in watch.log
    # After a restart that old fall is not played again, and silence counts.
    assert not open_source(Camera(str(folder)), time.time, data_dir=tmp_path / "afoot-data").replaying


def test_a_finished_folder_plays_once(clips, processes, webhook, tmp_path):
    watch = Watch(processes, tmp_path, shutil.copytree(FALL, tmp_path / "json"), "--notify", webhook.url)
    eventually(lambda: webhook.events() and watch.camera()["problem"] == "the recording has ended")
    assert {(each["kind"], each["fell"]) for each in watch.incidents()} == {("on_floor", True)}
    watch.process.terminate()
    assert watch.process.wait(15) == 0
