"""The OpenPose back end as a user meets it. Real pictures go through a small network of OpenPose's design."""

import json
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

from afoot_keypoints.openpose.network import PoseNetwork
from support.caffe_networks import body25
from support.servers import Watch, afoot, eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
TO_COCO = [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10]


@pytest.fixture
def small(clips):
    return clips.parent / "openpose" / "small-coco18.onnx"


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty model folder, and nowhere to fetch from."""
    for name, value in ("AFOOT_MODELS", tmp_path / "models"), ("HF_ENDPOINT", "nowhere"), ("PIP_NO_INDEX", 1):
        monkeypatch.setenv(name, str(value))
    return tmp_path / "models"


def test_the_people_in_real_pictures_are_found(clips, small):
    folder = clips.parent / "stills" / "coco"
    truths = list(json.loads((folder / "keypoints.json").read_text()).items())[:20]
    pictures = [cv2.imread(str(folder / name))[..., ::-1].copy() for name, _ in truths]
    shares = []
    for people, (_, truth) in zip(PoseNetwork(small, (656, 368))(pictures), truths, strict=True):
        joints = np.array(truth)
        torso = np.linalg.norm(joints[[5, 6], :2].mean(0) - joints[[11, 12], :2].mean(0))
        right = np.linalg.norm(people[:, TO_COCO, :2] - joints[:, :2], axis=2) < 0.2 * torso
        shares.append(right[:, joints[:, 2] > 0].mean(1).max(initial=0))
    assert np.mean(shares) > 0.55 and np.count_nonzero(shares) >= 18


def test_a_fall_is_found_and_sitting_down_raises_nothing_without_blazepose(clips, small, tmp_path, offline):
    (tmp_path / "small.onnx").symlink_to(small)
    (config := tmp_path / "afoot.yml").write_text("keypoints: {backend: openpose, model: small.onnx, device: cpu}")
    inputs, joints = (clips / "urfd-fall-01.mp4", clips / "urfd-adl-08.mp4"), tmp_path / "joints.jsonl"
    run = afoot("analyze", "--json", "--config", config, "--keypoints", joints, *inputs)
    fall, sitting = map(json.loads, run.stdout.splitlines())
    assert [(each["fell"], each["end_s"]) for each in fall["incidents"]] == [(True, None)]
    assert sitting["postures"][-1]["posture"] == "sitting" and not sitting["incidents"]
    assert "pose model" not in run.stderr and not list(offline.glob("blazepose*"))
    seen = [each for line in joints.read_text().splitlines() for each in json.loads(line)["people"] if each["seen"]]
    assert any(0 in [joint[2] for joint in person["keypoints"]] for person in seen)


def test_two_live_cameras_share_the_network_and_the_fall_is_told(clips, small, processes, webhook, tmp_path, offline):
    settings = {
        "keypoints": {"backend": "openpose", "model": str(small), "device": "cpu", "batch": 2, "size": "432x320"}
    }
    sources = clips / "le2i-01.mp4", clips / "misc-cat.mp4"
    watch = Watch(processes, tmp_path, *sources, "--notify", webhook.url, settings=settings)
    eventually(lambda: webhook.confirmed, 60)
    assert ["le2i-01" in each["camera"] for each in watch.incidents()] == [True]


def test_import_states_the_terms_and_list_and_doctor_know_of_it(tmp_path, offline):
    def choose(device):
        (tmp_path / "afoot.yml").write_text(f"keypoints: {{backend: openpose, size: 64x64, device: '{device}'}}")

    def doctor():
        return " ".join(afoot("doctor", cwd=tmp_path).stdout.split())

    prototxt, caffemodel = body25(thin=32).write(tmp_path)
    choose("cpu")
    alone = afoot("models", "import", caffemodel)
    assert alone.returncode == 2 and "one .prototxt and one .caffemodel" in alone.stderr
    assert "afoot models import PROTOTXT CAFFEMODEL" in doctor()
    said = afoot("models", "import", caffemodel, prototxt).stdout
    assert "non-commercial" in said and "differs from CMU's" in said and re.search("openpose-body25 +installed", said)
    assert "OpenPose runs on the CPU" in (found := doctor()) and "blazepose" not in found
    choose("cuda:99")
    (tmp_path / "grey.png").write_bytes(cv2.imencode(".png", np.full((64, 64), 128, np.uint8))[1])
    run = afoot("analyze", "--config", "afoot.yml", "grey.png", cwd=tmp_path)
    assert run.returncode == 2 and "is asked for" in run.stderr and run.stderr.count("\n") == 1


def test_the_override_changes_only_the_keypoints_service_and_pins_the_same_runtime():
    ((name, service),) = yaml.safe_load((DEPLOY / "gpu.yml").read_text())["services"].items()
    (device,) = service["deploy"]["resources"]["reservations"]["devices"]
    assert name == "keypoints" and device["capabilities"] == ["gpu"]
    assert "nvidia" not in (DEPLOY.parent / "docker-compose.yml").read_text()
    pins = dict(pin.split("==") for pin in service["build"]["args"]["CUDA_PACKAGES"].split())
    assert f"\nonnxruntime=={pins['onnxruntime-gpu[cuda,cudnn]']}\n" in (DEPLOY / "requirements.txt").read_text()
