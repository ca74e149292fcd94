"""Caffe's files to ONNX, on networks of CMU's architectures with seeded weights."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator
from onnxruntime.transformers.onnx_model import OnnxModel

from afoot_keypoints.openpose.caffe import MAX_TEXT_BYTES, MAX_WEIGHT_BYTES
from afoot_keypoints.openpose.convert import caffe_to_onnx
from afoot_keypoints.openpose.network import PoseNetwork
from afoot_runtime import cuda
from afoot_runtime.errors import AfootError
from support.caffe_networks import Net, body25, coco

OPENCV_4 = "opencv-python-headless==4.14.0.94"  # 5 has no Caffe reader
BY_OPENCV = """
import cv2, numpy as np
net = cv2.dnn.readNetFromCaffe("pose.prototxt", "pose.caffemodel")
net.setInput(np.load("input.npy") / 256 - 0.5)
np.save("output.npy", net.forward())
"""


def pictures(count, width, height):
    return np.random.default_rng(1).integers(0, 256, (count, 3, height, width)).astype(np.float32)


def converted(net, folder):
    layout, model = caffe_to_onnx(*net.write(folder))
    (path := folder / "pose.onnx").write_bytes(model)
    return layout, path


def error(ours, theirs):
    """The largest difference, as a share of the maps' range."""
    return np.abs(np.subtract(ours, theirs)).max() / np.ptp(theirs)


def test_both_architectures_agree_with_opencvs_caffe_reader(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target"]
    subprocess.run([*pip, tmp_path / "opencv", OPENCV_4], check=True)
    np.save(tmp_path / "input.npy", inputs := pictures(2, 64, 48))
    for build, weights in (coco, 52_311_446), (body25, 26_166_084):
        assert sum(np.prod(shape) for shapes in build().shapes.values() for shape in shapes) == weights
        layout, path = converted(build(), tmp_path)
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "opencv")}
        subprocess.run([sys.executable, "-c", BY_OPENCV], cwd=tmp_path, env=environment, check=True)
        ours, theirs = PoseNetwork(path, (64, 48)).maps(inputs), np.load(tmp_path / "output.npy")
        assert layout.name == build.__name__ and error(ours, theirs) < 1e-4 < error(ours[::-1], theirs) / 100
    for file in tmp_path.glob("pose.*"):
        file.unlink()


@pytest.mark.parametrize("build", [coco, body25])
def test_half_precision_changes_little(build, tmp_path):
    """ONNX's reference rounds after every layer, where ONNX Runtime on a CPU would work in float32."""
    _, path = converted(build(thin=16), tmp_path)
    inputs = pictures(2, 32, 32)
    model = OnnxModel(onnx.load_from_string(cuda.fixed_model(path, inputs.shape, half=True)))
    model.topological_sort()  # which ONNX Runtime does for itself
    results = ReferenceEvaluator(model.model).run(None, {"image": inputs}, intermediate=True)
    assert results["n50"].dtype == np.float16 and results["maps"].dtype == np.float32
    assert error(results["maps"], PoseNetwork(path, (32, 32)).maps(inputs)) < 0.005


@pytest.mark.skipif(not cuda.gpu_count(), reason="there is no NVIDIA GPU")
@pytest.mark.parametrize("build", [coco, body25])
def test_cuda_agrees_with_the_cpu(build, tmp_path):
    if cuda.PROVIDER not in pytest.importorskip("onnxruntime").get_available_providers():
        pytest.skip(f"there is a GPU, but no CUDA in ONNX Runtime: {cuda.INSTALL}")
    _, path = converted(build(), tmp_path)
    inputs = pictures(3, 656, 368)
    on_cpu = PoseNetwork(path, (656, 368), threads=os.cpu_count()).maps(inputs)
    for half in (False, True):  # CUDA's float32 convolutions use TF32, which is no finer than half precision
        assert error(PoseNetwork(path, (656, 368), gpu=0, half=half).maps(inputs), on_cpu) < 0.01


def test_what_only_training_needs_is_passed_over(tmp_path):
    prototxt, caffemodel = coco(thin=32).write(tmp_path)
    plain = caffe_to_onnx(prototxt, caffemodel)
    text = prototxt.read_text().replace(
        "num_output", 'weight_filler { type: "gaussian" std: 0.01 } # start\nnum_output'
    )
    text = text.replace("convolution_param", "param { lr_mult: 4.0 }\nconvolution_param")
    prototxt.write_text('name: "pose"\nlayer { type: "Input" top: "image" input_param { shape { dim: 1 } } }\n'
                        + text[text.index("layer") :])  # fmt: skip
    (loss := Net()).conv("loss", "image", 4, 1)
    caffemodel.write_bytes(b"\x0a\x04name" + loss.caffemodel() + caffemodel.read_bytes())
    assert caffe_to_onnx(prototxt, caffemodel) == plain


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"ReLU"', '"BatchNorm"', "'BatchNorm', which OpenPose"),
        ("pad: 1", "pad: 1 dilation: 2", "not a plain convolution"),
        ("pad: 1", "pad: 1 stride_h: 2", "not a plain convolution"),
        ("pool: MAX", "pool: AVE", "2 x 2 maximums"),
        ("axis: 1", "axis: 2", "does not join"),
        ('bottom: "conv1_2"', 'bottom: "conv9"', "wrongly connected"),
        ("num_output: 2", "num_output: 4000000000", "wrong shape"),
        ('  bottom: "Mconv7_stage3_L2"\n  top: "net_output"', 'top: "net_output"', "gives 26 maps"),
        ("layer {", "layer {" + "a {" * 5000, "not a prototxt"),
        ("layer {", "#" * MAX_TEXT_BYTES, "at most 500000 bytes"),
    ],
    ids=range(10),
)
def test_another_network_is_refused(tmp_path, old, new, message):
    prototxt, caffemodel = body25(thin=32).write(tmp_path)
    prototxt.write_text(prototxt.read_text().replace(old, new, 1))
    with pytest.raises(AfootError, match=message):
        caffe_to_onnx(prototxt, caffemodel)


def test_weights_that_are_cut_off_damaged_mismatched_or_huge_are_refused(tmp_path):
    prototxt, caffemodel = body25(thin=32).write(tmp_path)
    whole = caffemodel.read_bytes()
    for data, message in (
        (whole[:-9], "cut off, damaged"),
        (b"", "no weights for 'conv1_1'"),
        (b"<html>Not found</html>", "not a caffemodel"),
        (whole[:100] + b"\xff" * 8 + whole[108:], "out of range"),
        (coco(thin=32).caffemodel(), "not the weights of pose.prototxt"),
    ):
        caffemodel.write_bytes(data)
        with pytest.raises(AfootError, match=message):
            caffe_to_onnx(prototxt, caffemodel)
    os.truncate(caffemodel, MAX_WEIGHT_BYTES + 1)
    with pytest.raises(AfootError, match="at most 300 MB"):
        caffe_to_onnx(prototxt, caffemodel)


def test_mangled_files_give_one_line_or_a_network_that_runs(tmp_path):
    net = Net(thin=64)
    features = net.features("PReLU")
    net.concat("net_output", net.conv("heat", features, 19, 1, None), net.conv("fields", features, 38, 1, None))
    files, random, refused = net.write(tmp_path), np.random.default_rng(0), 0
    originals = [file.read_bytes() for file in files]
    for turn in range(400):
        data = bytearray(originals[turn % 2])
        at, other = random.integers(len(data), size=2)
        data[at : at + random.choice([0, 1, 1, 9, len(data)])] = random.bytes(1) if other % 2 else data[other:][:9]
        files[turn % 2].write_bytes(data)
        files[1 - turn % 2].write_bytes(originals[1 - turn % 2])
        try:
            (tmp_path / "pose.onnx").write_bytes(caffe_to_onnx(*files)[1])
        except AfootError as refusal:
            refused += 1
            assert "\n" not in str(refusal)
        else:
            PoseNetwork(tmp_path / "pose.onnx", (16, 16))
    assert 200 < refused < 400
