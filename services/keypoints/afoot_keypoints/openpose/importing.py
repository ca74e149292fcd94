"""Installs the OpenPose network that a user brings."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from afoot_keypoints.models.catalogue import OPENPOSE
from afoot_keypoints.models.install import save
from afoot_keypoints.openpose.convert import caffe_to_onnx
from afoot_runtime.errors import AfootError

TERMS = (
    "OpenPose and its weights belong to Carnegie Mellon University, which licenses them for your own non-commercial "
    "research only. That covers the converted file too, which you may not pass on. Read the LICENSE that came with "
    "OpenPose: Afoot's own licence does not apply to them."
)


def import_caffe(prototxts: Sequence[Path], caffemodels: Sequence[Path]) -> str:
    """Returns what to tell the user."""
    if len(prototxts) != 1 or len(caffemodels) != 1:
        raise AfootError("import one OpenPose network at a time, as one .prototxt and one .caffemodel")
    layout, onnx = caffe_to_onnx(prototxts[0], caffemodels[0])
    save(model := OPENPOSE[layout.name], onnx)
    with caffemodels[0].open("rb") as file:
        published = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest() == model.md5
    doubt = f"\n{caffemodels[0].name} differs from CMU's {model.original}. Unless you trained it, it is damaged."
    use = f"\nTo use it, put 'keypoints: {{backend: openpose, model: {layout.name}}}' in the settings."
    return TERMS + ("" if published else doubt) + use
