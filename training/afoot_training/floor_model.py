"""Trains the small network that tells up from down, and floor from furniture."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn.ensemble import VotingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from afoot_pose.body import Body
from afoot_pose.level import FEATURES, UP, Gauge
from afoot_pose.posture import ON_FEET, PostureModel
from afoot_pose.room import Room
from afoot_training.filming import Example, film
from afoot_training.scripts import UNLABELLED, random_script

MEMBERS = 4  # networks that vote, so that no quirk of one decides
EPOCHS = 15
EASY_KEPT = 0.2  # most frames are of someone walking

Rows = tuple[np.ndarray, np.ndarray]  # features, and indexes into LEVELS


def measured(stories: Iterable[Iterable[Example]], posture_model: Path, seed: int) -> Rows:
    """The labelled frames of each person's story, measured by the pose service's own code."""
    posture_of, rng = PostureModel(posture_model), np.random.default_rng(seed)
    features, levels = [], []
    for story in stories:
        gauge, room = Gauge(), Room("")
        for example in story:
            body = Body.of(np.array(example.person.keypoints)) if example.person.seen else None
            row = gauge.measure(example.scene, example.person, body, posture := posture_of(body), example.up, room)
            easy = example.level == UP and posture in ON_FEET and gauge.yardstick.is_fresh(example.scene.t_s)
            if row is not None and example.level != UNLABELLED and (not easy or rng.random() < EASY_KEPT):
                features.append(row)
                levels.append(example.level)
    return np.array(features, np.float32).reshape(-1, FEATURES), np.array(levels, int)


def simulated(scenes: int, posture_model: Path, seed: int) -> Rows:
    rng = np.random.default_rng(seed)
    return measured((film(random_script(rng), rng) for _ in range(scenes)), posture_model, seed)


def train(parts: Iterable[Rows]) -> bytes:
    features, levels = (np.concatenate(each) for each in zip(*parts, strict=True))
    members = [
        (str(seed), MLPClassifier((96, 48), alpha=0.3, batch_size=512, max_iter=EPOCHS, random_state=seed))
        for seed in range(MEMBERS)
    ]
    model = make_pipeline(StandardScaler(), VotingClassifier(members, voting="soft", flatten_transform=False))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early on purpose
        model.fit(features, levels)
    return to_onnx(model, features[:1], options={"zipmap": False}, target_opset=17).SerializeToString()
