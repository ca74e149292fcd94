import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from afoot import AfootError, Analyzer
from afoot.networks import ready_networks
from afoot.timeline import timeline
from afoot_activity.features import BODY
from afoot_capture.hints import Hints
from afoot_capture.inputs import open_input
from afoot_proto.home import Camera
from afoot_proto.skeleton import JOINTS
from afoot_training.activities.own import train_own
from afoot_training.activities.sources import Source
from afoot_training.lengthening import Lengthened
from afoot_training.puppet import animate
from support.figures import FALL
from support.gestures import figure, msr_rows, openpose_people, real, seen, takes, wave
from support.servers import afoot
from support.video import DATA


def openpose_folder(folder, messages):
    folder.mkdir(parents=True)
    for index, message in enumerate(messages):
        (folder / f"v_{index:012}_keypoints.json").write_text(json.dumps({"people": openpose_people(message)}))
    return folder


@pytest.mark.parametrize(("name", "start_s", "end_s"), [("tug-1.mp4", 4.7, 16.3), ("tug-2.mp4", 5.0, 15.9)])
def test_a_real_walk_test(clips, analyzer, name, start_s, end_s):
    (result,) = analyzer(DATA / "walk-tests" / name)
    first, *between, last = (span for span in result.activities if span.person == 1)
    assert (first.activity, {span.activity for span in between}, last.activity) == (
        "standing_up",
        {"walking"},
        "sitting_down",
    )
    assert (first.start_s, last.end_s) == pytest.approx((start_s, end_s), abs=0.7)
    assert "standing up, until 0:0" in timeline(result) and result.incidents == []


@pytest.mark.parametrize("name", ["urfd-fall-15.mp4", "urfd-fall-07.mp4"])
def test_a_fall_and_the_poor_skeletons_after_it_are_no_call_for_help(clips, analyzer, name):
    result = analyzer.run(name, Lengthened(open_input(clips / name)[0], 12, None), Camera(""))
    assert [incident.kind for incident in result.incidents] == ["on_floor"]
    assert {span.activity for span in result.activities} <= {"walking"}


def test_a_wave_for_help_in_a_faceless_openpose_folder_needs_no_heavy_import(tmp_path):
    folder = openpose_folder(tmp_path / "wave", seen(figure(12, lambda t_s: [wave(t_s, 1, 11)] * 2)))
    command = [sys.executable, "-X", "importtime", "-m", "afoot", "analyze", folder, "--fps", "10", "--json"]
    run = subprocess.run([*command, "--keypoints", tmp_path / "k.jsonl"], capture_output=True, text=True, check=True)
    result = json.loads(run.stdout)
    ((span,), (incident,)) = result["activities"], result["incidents"]
    assert span["activity"] == "waving_both_hands" and (span["start_s"], span["end_s"]) == pytest.approx(
        (1, 11), abs=0.7
    )
    assert incident["kind"] == "help_requested" and 6 <= incident["alert_s"] < 9
    assert not {"torch", "pydantic", "fastapi", "rich"} & {line.split()[-1] for line in run.stderr.splitlines()}
    (again,) = Analyzer()(tmp_path / "k.jsonl")
    assert again.to_json()["activities"] == result["activities"] and "HELP: asked for help" in timeline(again)


def test_own_activities_are_learnt_scored_on_new_people_and_served(clips, tmp_path):
    folders = {"boxing": "Shadow Boxing", "squat": "squats", "clap": "other"}
    for take in takes("utd-mhad"):
        if take.label in folders and take.name[-1] in "12":
            source = replace(
                real("utkinect")[0], times_s=take.times_s, joints=take.pick(JOINTS[BODY]) + np.array([0, 1, 0])
            )
            place = tmp_path / ("new" if take.person == "8" else "clips") / folders[take.label] / take.person
            openpose_folder(place / take.name, seen(source, 150))
    run = afoot("train", tmp_path / "clips", "--out", tmp_path / "mine", "--fps", 10)
    assert run.returncode == 0, run.stderr
    figures = json.loads(run.stdout)
    assert figures["left_out"] == "people" and figures["accuracy"] >= 0.85 and figures["clips"]["shadow_boxing"] == 14

    (tmp_path / "afoot.yml").write_text("models:\n  activity: mine/activity.onnx\n")
    analyzer = Analyzer(tmp_path / "afoot.yml", fps=10)
    for folder, said in (("Shadow Boxing", ["shadow_boxing"]), ("squats", ["squats"]), ("other", [])):
        (result,) = analyzer(min((tmp_path / "new" / folder / "8").iterdir()))
        assert [span.activity for span in result.activities] == said
    (result,) = analyzer(openpose_folder(tmp_path / "wave", seen(figure(12, lambda t_s: [wave(t_s, 1, 11)] * 2))))
    assert [incident.kind for incident in result.incidents] == ["help_requested"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "knitting: the folder holds no videos"),
        ({"a.mp4": b"hello"}, r"a\.mp4: not a video"),
        ({"v_0.json": b'{"people": [{"pose_keypoints_2d": [1, 2, 1]}]}'}, r"v_0\.json: a person has 1 joints"),
        ({"v_0.json": b'{"people": []}'}, "knitting: nobody is seen"),
    ],
)
def test_a_bad_class_or_clip_is_named(clips, tmp_path, files, cause):
    (tmp_path / "knitting").mkdir()
    for name, content in files.items():
        (tmp_path / "knitting" / name).write_bytes(content)
    shutil.copytree(DATA / "openpose" / "v1.1-coco18-upper-body", tmp_path / "other" / "curls")
    with pytest.raises(AfootError, match=cause):
        train_own(tmp_path, tmp_path / "out", Hints(), ready_networks)


def test_reproduce_reads_the_makers_files_and_prints_the_papers_figure_beside_ours(clips, tmp_path):
    for take in takes("msr-daily-activity"):
        if take.label in ("walk", "cheer up", "stand up") and int(take.person) <= 6:
            text = f"{len(take.joints)} 20\n" + "".join(f"40\n{rows}" for rows in msr_rows(take))
            (tmp_path / f"{take.name}_skeleton.txt").write_text(text)
    command = "reproduce", "msr-daily", "--msr-daily", tmp_path, "--seeds", 1, "--out", tmp_path / "out"
    run = afoot(*command)
    assert run.returncode == 0 and "clips 36" in run.stderr, run.stderr
    assert re.search(r"HMM, with GDA +accuracy +90 +\d", run.stdout) and "odd-numbered people train" in run.stdout
    again = afoot(*command, "--resume", "--json")
    accuracy = {each["method"]: each["figures"]["accuracy"][0] for each in json.loads(again.stdout)["methods"]}
    assert accuracy["ours"] > 90 and accuracy["HMM, with GDA"] > 75 and "seed" not in again.stderr
    assert {"msr-daily.png", "msr-daily-confusion.png"} <= {path.name for path in (tmp_path / "out").iterdir()}


def test_someone_who_falls_and_waves_one_hand_asks_for_help(tmp_path):
    times_s = np.arange(0, 16, 0.1)
    joints = animate(FALL, times_s)
    for body, t_s in zip(joints, times_s, strict=True):
        if degrees := wave(t_s, 5, 16):
            way = np.array([np.sin(np.radians(degrees + 30)), -np.cos(np.radians(degrees + 30)), 0])
            body[3:5] = body[2] + np.outer((0.28, 0.53), way)
    messages = seen(Source("", "", times_s, joints[:, BODY], np.zeros(0)))
    (result,) = Analyzer(fps=10, size=(640, 480))(openpose_folder(tmp_path / "fall", messages))
    on_floor, asked = result.incidents
    assert (on_floor.kind, asked.kind) == ("on_floor", "help_requested") and 10 <= asked.alert_s < 13
