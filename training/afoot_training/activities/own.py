"""Learns a user's own activities, starting from what the shipped network knows of movement."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.model_selection import GroupKFold, StratifiedKFold

from afoot_activity.features import STEP_S, STEPS, STRIDE, features, resample, window_times
from afoot_activity.model import SHIPPED, Class
from afoot_capture.hints import Hints
from afoot_keypoints.backend import Backend
from afoot_runtime.files import replacing
from afoot_training.activities.fitting import fit
from afoot_training.activities.network import LiveNetwork, from_onnx, to_onnx
from afoot_training.activities.own_clips import OTHER, OwnClip, read_clips
from afoot_training.activities.sources import Source
from afoot_training.papers.outcome import confusion
from afoot_training.run import make_folder

log = logging.getLogger(__name__)

FOLDS = 3
STEPS_PER_ACTIVITY, MAX_STEPS, LEARNING_RATE = 60, 3000, 2e-3
SURE = 0.8
SURE_SHARE, MAX_SURE_S = 0.25, 2.0  # an activity is said once it has been sure for this share of its usual clip


def train_own(folder: Path, out: Path, hints: Hints, networks: Callable[[], Backend]) -> dict[str, Any]:
    clips = read_clips(folder, hints, networks)
    make_folder(out)
    labels = [clip.label for clip in clips]
    classes = [OTHER, *sorted(set(labels) - {OTHER})]
    if OTHER not in labels:
        log.warning("With no folder named '%s', whatever anyone does is taken for one of these activities", OTHER)
    left_out, folds = _folds(clips)
    named = [""] * len(clips)
    for number, (training, test) in enumerate(folds, 1):
        log.info("Training without some %s, %d of %d", left_out, number, len(folds))
        network = _trained([clips[index] for index in training], classes)
        for index in test:
            named[index] = classes[_named(network, clips[index])]

    log.info("Training on every clip")
    rules = [Class("", 1, 0)]
    for name in classes[1:]:
        length_s = float(np.median([np.ptp(clip.times_s) for clip in clips if clip.label == name]))
        rules.append(Class(name, SURE, round(min(MAX_SURE_S, SURE_SHARE * length_s), 1)))
    with replacing(out / "activity.onnx") as partial:
        partial.write_bytes(to_onnx(_trained(clips, classes), rules, adds=True))
    shown = sorted({*labels, *named})
    figures = {
        "model": str(out / "activity.onnx"),
        "clips": dict(Counter(labels)),
        "left_out": left_out,
        "accuracy": round(float(np.mean(np.array(labels) == named)), 4),
        "confusion": dict(zip(shown, confusion(zip(labels, named, strict=True), shown), strict=True)),
        "mistaken": {clip.name: name for clip, name in zip(clips, named, strict=True) if name != clip.label},
    }
    (out / "figures.json").write_text(json.dumps(figures) + "\n")
    return figures


def _folds(clips: Sequence[OwnClip]) -> tuple[str, list[tuple[np.ndarray, np.ndarray]]]:
    """People are left out if folders name them all, and every fold still has every activity to learn."""
    labels, people = np.array([clip.label for clip in clips]), [clip.person for clip in clips]
    if all(people) and len(set(people)) > 1:
        folds = list(GroupKFold(min(FOLDS, len(set(people)))).split(labels, groups=people))
        if all(set(labels[training]) == set(labels) for training, _ in folds):
            return "people", folds
    count = min(FOLDS, *Counter(labels).values())
    return "clips", list(StratifiedKFold(count, shuffle=True, random_state=0).split(labels, labels))


def _trained(clips: Sequence[OwnClip], classes: list[str]) -> LiveNetwork:
    torch.manual_seed(0)
    network = from_onnx(SHIPPED)
    network.classify = torch.nn.Linear(network.classify.in_features, len(classes))
    sources = [
        Source("own", clip.person, clip.times_s, clip.rows, np.tile(np.equal(classes, clip.label), (len(clip.rows), 1)))
        for clip in clips
    ]
    counts = Counter(clip.label for clip in clips)
    shares = np.array([1 / counts[clip.label] for clip in clips])
    steps = min(MAX_STEPS, STEPS_PER_ACTIVITY * len(classes))
    fit(network, sources, shares, steps, LEARNING_RATE, np.random.default_rng(0))
    return network


@torch.no_grad()
def _named(network: LiveNetwork, clip: OwnClip) -> int:
    """The class that is the most probable over the whole clip."""
    total = torch.zeros(network.classify.out_features)
    for end_s in np.arange(clip.times_s[-1], clip.times_s[0], -STEPS * STEP_S / 2):
        steps = torch.as_tensor(features(resample(clip.times_s, clip.rows, window_times(end_s))[None]))
        total += steps[0, ::STRIDE, 0] @ network(steps)[0].softmax(1)
    return int(total.argmax())
