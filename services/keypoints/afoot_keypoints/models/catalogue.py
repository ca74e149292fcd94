"""The published networks that Afoot uses, and where they are kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class Kept:
    name: str
    purpose: str
    original: str  # the publisher's name for the file

    @property
    def path(self) -> Path:
        return model_folder() / f"{self.name}.onnx"


@dataclass(frozen=True)
class Model(Kept):
    """One that Afoot fetches."""

    sha256: str  # of the publisher's file
    converter: str  # module:function, imported only when needed


@dataclass(frozen=True)
class Brought(Kept):
    """One whose terms leave fetching it to the user."""

    md5: str  # of the publisher's file, as OpenPose's build checks it


DETECTOR = Model(
    "blazepose-detector",
    "finds people",
    "mediapipe/modules/pose_detection/pose_detection.tflite",
    "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    "afoot_keypoints.blazepose.convert:detector_to_onnx",
)
LANDMARKS = Model(
    "blazepose-landmarks",
    "finds joints",
    "mediapipe/modules/pose_landmark/pose_landmark_full.tflite",
    "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
    "afoot_keypoints.blazepose.convert:landmarks_to_onnx",
)
FURNITURE = Model(
    "detr-resnet-50",
    "finds beds, sofas and chairs",
    "facebook/detr-resnet-50/resolve/main/model.safetensors",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    "afoot_keypoints.furniture.convert:detr_to_onnx",
)
MODELS = (DETECTOR, LANDMARKS, FURNITURE)
OPENPOSE = {
    "body25": Brought(
        "openpose-body25",
        "finds joints, on a GPU; non-commercial research only",
        "pose_iter_584000.caffemodel",
        "78287b57cf85fa89c03f1393d368e5b7",
    ),
    "coco": Brought(
        "openpose-coco",
        "finds joints, on a GPU; non-commercial research only",
        "pose_iter_440000.caffemodel",
        "5156d31f670511fce9b4e28b403f2939",
    ),
}


def fetched_for(backend: str) -> tuple[Model, ...]:
    return MODELS if backend == "blazepose" else (FURNITURE,)


def model_folder() -> Path:
    return Path(os.environ.get("AFOOT_MODELS") or user_data_path("afoot") / "models").expanduser()
