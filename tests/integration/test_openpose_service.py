"""Batches across cameras, and the ways that a GPU can fail."""

import threading
import warnings
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from afoot_keypoints.openpose.backend import OpenPose
from afoot_keypoints.openpose.convert import caffe_to_onnx
from afoot_keypoints.openpose.network import PoseNetwork
from afoot_keypoints.service import KeypointsService
from afoot_proto.home import Camera, PageSettings, Zones
from afoot_proto.observations import Frame, Skeletons
from afoot_runtime import cuda
from afoot_runtime.bus import MemoryBus
from afoot_runtime.clock import Clock
from afoot_runtime.errors import AfootError
from afoot_runtime.runner import Runner
from afoot_runtime.settings import Settings
from afoot_runtime.settings_file import load_settings
from support.caffe_networks import body25
from support.servers import eventually


class Recorder:
    """A network that finds nobody, and keeps what it was shown."""

    def __init__(self):
        self.batches, self.free, self.broken = [], threading.Event(), False
        self.free.set()

    def warm_up(self, batch):
        pass

    def __call__(self, images):
        self.batches.append(images)
        self.free.wait()
        if self.broken:
            raise AfootError("the GPU is gone")
        return [np.zeros((0, 18, 3)) for _ in images]


def frame(camera, number, width=64):
    image = np.random.default_rng(width).integers(50, 256, (6, width // 8, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    return Frame(camera, number, 0.1 * number, width, 48, image)


@pytest.fixture
def network():
    return Recorder()


@pytest.fixture
def service(network, tmp_path, monkeypatch):
    monkeypatch.setenv("AFOOT_MODELS", str(tmp_path))  # no furniture model
    return KeypointsService(OpenPose(network, batch=3))


@pytest.fixture
def onnx_file(tmp_path):
    (path := tmp_path / "pose.onnx").write_bytes(caffe_to_onnx(*body25(thin=32).write(tmp_path))[1])
    return path


def test_each_cameras_newest_frame_joins_a_batch_of_bounded_size(service, network, tmp_path):
    bus, heard = MemoryBus(), []
    bus.subscribe("pose", "", [Skeletons], lambda letter: heard.append(letter.open()))
    runner = Runner(service, Settings(data_dir=tmp_path), bus, Clock())
    network.free.clear()
    runner.start()
    bus.publish(frame("first", 0))
    eventually(lambda: network.batches)
    for number in range(5):
        for camera, width in ("a", 64), ("b", 96), ("c", 32), ("d", 64):
            bus.publish(frame(camera, number, width))
    network.free.set()
    eventually(lambda: len(heard) == 5)
    runner.stop()
    assert [sorted(image.shape[1] for image in batch) for batch in network.batches] == [[64], [32, 64, 96], [64]]
    assert [(each.camera, each.frame) for each in heard] == [("first", 0), ("a", 4), ("b", 4), ("c", 4), ("d", 4)]


def test_a_batch_holds_only_what_tracking_asks_about_and_no_ignored_zone(service, network):
    masked = Camera("", zones=Zones(ignore=((0, 0, 0.5, 1),)))
    service.configure(Settings(cameras={"new": masked}), PageSettings())
    service(frame("quiet", 0))
    service.prepare(frames := [frame("quiet", 1), frame("new", 1, 96)])
    assert [service(each)[0].camera for each in frames] == ["quiet", "new"]
    (image,) = network.batches[-1]
    assert len(network.batches) == 2 and not image[:, :48].any() and image[:, 48:].all()


def test_a_failure_costs_only_the_frames_that_it_touches(service, network):
    service.prepare(frames := [replace(frame("bad", 0), image=None), frame("good", 0)])
    with pytest.raises(AttributeError):
        service(frames[0])
    assert service(frames[1])
    network.broken = True
    service.prepare(frames := [frame("good", 1), frame("new", 1)])
    assert service(frames[0])
    with pytest.raises(AfootError, match="gone"):
        service(frames[1])


def test_a_picture_gives_the_same_in_any_batch(onnx_file):
    network = PoseNetwork(onnx_file, (64, 64))
    inputs = np.random.default_rng(0).uniform(0, 255, (7, 3, 64, 64)).astype(np.float32)
    assert np.allclose(network.maps(inputs), [network.maps(each[None])[0] for each in inputs], atol=1e-5)
    found = network([np.zeros((rows, columns, 3), np.uint8) for rows, columns in ((1, 900), (720, 1280), (500, 2))])
    assert [people.shape[1:] for people in found] == [(18, 3)] * 3


def test_a_gpu_that_is_absent_or_fails_is_an_error_and_never_the_cpu(onnx_file, monkeypatch):
    def refused(message, gpu=0):
        with pytest.raises(AfootError, match=message) as refusal:
            PoseNetwork(onnx_file, (64, 64), gpu)
        assert "\n" not in str(refusal.value)

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    refused("pip install 'onnxruntime-gpu")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda.PROVIDER, "CPUExecutionProvider"])
    monkeypatch.setattr(cuda, "gpu_count", lambda: 0)
    refused("none can be found. Install NVIDIA's driver")
    monkeypatch.setattr(cuda, "gpu_count", lambda: 1)
    refused("GPU 1 is asked for, but 1 can be found", gpu=1)
    monkeypatch.setattr(cuda, "gpu_count", lambda: 100)
    with warnings.catch_warnings(action="ignore"):  # of a provider that is not there, which it would pass over
        refused("GPU 99 cannot run", gpu=99)

    def run(*_):
        raise RuntimeError("conv.cc:1 bool CudaCall() CUDA failure 2: out of memory ; GPU=0\nmore")

    session = SimpleNamespace(run=run, get_inputs=lambda: [SimpleNamespace(name="image")])
    monkeypatch.setattr(cuda, "session", lambda *_: session)
    refused("on GPU 0 .* failed: CUDA failure 2: out of memory$")
    session.run = lambda *_: [np.full((1, 78, 8, 8), np.nan)]
    refused("half: false")
    session.run = lambda *_: [np.zeros((1, 44, 8, 8))]
    refused("not an OpenPose network")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("device: cuda", "need 'backend: openpose'"),
        ("backend: openpose, device: gpu", "cuda, cuda:N or cpu"),
        ("backend: openpose, size: 650x368", "multiple of 16"),
        ("backend: openpose, batch: 0", "from 1 to 16"),
        ("backend: openpose, model: mpi", "body25, coco"),
        ("backend: openpose, devise: cpu", "did you mean 'device'"),
    ],
)
def test_bad_settings_are_named(tmp_path, text, message):
    (path := tmp_path / "afoot.yml").write_text(f"keypoints: {{{text}}}")
    with pytest.raises(AfootError, match=message):
        load_settings(path)
