"""The two models that the pose service runs."""

from dataclasses import dataclass

from afoot_pose.level import FloorModel
from afoot_pose.posture import PostureModel
from afoot_runtime.settings import Models


@dataclass(frozen=True)
class PoseModels:
    posture: PostureModel
    floor: FloorModel


def load_models(files: Models) -> PoseModels:
    return PoseModels(PostureModel(files.posture), FloorModel(files.floor))
