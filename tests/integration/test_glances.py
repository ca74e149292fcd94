"""The light landmark network, beside the full one."""

import numpy as np
import pytest

from afoot import Analyzer
from afoot_keypoints.blazepose import light
from afoot_training import light_landmarks
from afoot_training.labels import read_labels


def joints_in(path, **options):
    """Frames x 18 x 3."""
    found = []
    list(Analyzer(every_frame=True, **options)(path, on_step=lambda step: found.extend(step.skeletons.people[:1])))
    return np.array([person.keypoints for person in found])


def test_glanced_joints_move_in_every_frame_and_stay_near_the_full_networks(clips):
    glanced, full = (joints_in(clips / "urfd-adl-01.mp4", glances=each)[-110:-30] for each in (True, False))
    torso = np.linalg.norm(full[:, 1, :2] - full[:, [8, 11], :2].mean(1), axis=1)
    errors = np.linalg.norm((glanced - full)[..., :2], axis=2) / torso[:, None]
    assert (errors[full[..., 2] > 0.5] < 0.2).mean() > 0.95 and (errors > 0).mean() > 0.5
    assert np.diff(glanced[..., :2], axis=0).any((1, 2)).all()


def test_distilling_gives_a_network_that_tracking_can_use(clips, tmp_path, monkeypatch):
    (clip,) = (each for each in read_labels(clips) if each.path.stem == "le2i-01")
    (tmp_path / "light.onnx").write_bytes(light_landmarks.train([clip], steps=3))
    shipped = joints_in(clip.path)
    monkeypatch.setattr(light, "SHIPPED", tmp_path / "light.onnx")
    monkeypatch.setattr(light, "model_folder", lambda: tmp_path)
    assert (new := joints_in(clip.path))[20, 1] == pytest.approx(shipped[20, 1], abs=5) and (
        new[:40] != shipped[:40]
    ).any()
