"""Correct joints on COCO pictures beside MediaPipe, and postures on real pictures."""

import csv
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from afoot_proto import boxes
from harness import AFOOT, DATA, measure, peer

TO_COCO = [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10]
TOLERANCE = 0.2  # torso lengths
RIGHT = {
    "standing": ("standing", "slanted_left", "slanted_right"),
    "sitting": ("sitting",),
    "falling_or_fallen": ("lying",),
}


def main() -> None:
    folder = DATA / "stills" / "coco"
    truth = {name: np.array(joints) for name, joints in json.loads((folder / "keypoints.json").read_text()).items()}
    files = [str(folder / name) for name in truth]
    lines = map(json.loads, measure([*peer(), "pictures", *files]).output.splitlines())
    theirs = {Path(line["source"]).name: [np.array(person) for person in line["people"]] for line in lines}
    ours = {name: [_seen_joints(person) for person in people] for name, people in _people(files).items()}
    first = {name: people[:1] for name, people in ours.items()}
    for title, found in (("Afoot", ours), ("Afoot, first person only", first), ("MediaPipe", theirs)):
        print(f"correct joints, {title}: {_correct_share(truth, found):.3f}")
    _postures()


def _people(files: list[str]) -> dict[str, list[Any]]:
    with tempfile.NamedTemporaryFile("r") as file:
        measure([AFOOT, "analyze", "--every-frame", "--keypoints", file.name, *files])
        lines = map(json.loads, Path(file.name).read_text().splitlines())
        return {Path(line["source"]).name: line["people"] for line in lines}


def _seen_joints(person: Any) -> np.ndarray:
    joints = np.array(person["keypoints"])[TO_COCO]
    return np.where(joints[:, 2:] > 0, joints[:, :2], np.inf)


def _correct_share(truth: dict[str, np.ndarray], found: dict[str, list[np.ndarray]]) -> float:
    """Of all labelled joints. Each picture counts its best-matching skeleton."""
    correct = labelled = 0
    for name, joints in truth.items():
        torso = np.linalg.norm(joints[[5, 6], :2].mean(0) - joints[[11, 12], :2].mean(0))
        marked = joints[:, 2] > 0
        errors = [np.linalg.norm(person - joints[:, :2], axis=1)[marked] for person in found[name]]
        correct += max((int((error <= TOLERANCE * torso).sum()) for error in errors), default=0)
        labelled += int(marked.sum())
    return correct / labelled


def _postures() -> None:
    folder = DATA / "stills" / "postures"
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    people = _people(sorted({str(folder / row["picture"]) for row in rows}))
    said: dict[str, Counter[str]] = {label: Counter() for label in RIGHT}
    for row in rows:
        left, top, right, bottom = (float(row[side]) for side in ("left", "top", "right", "bottom"))
        fits = [(boxes.iou((left, top, right, bottom), p["box"]), p["posture"]) for p in people[row["picture"]]]
        fit, posture = max(fits, default=(0, ""))
        said[row["posture"]][posture if fit > 0.2 else "not found"] += 1
    for label, counts in said.items():
        print(f"{label}: {sum(counts[name] for name in RIGHT[label])} of {counts.total()} right;", dict(counts))


if __name__ == "__main__":
    main()
