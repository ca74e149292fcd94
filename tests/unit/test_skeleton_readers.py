import shutil

import numpy as np
import pytest

from afoot_runtime.errors import AfootError
from afoot_training.papers import published
from afoot_training.skeleton_sets import read_set
from support.gestures import msr_rows, takes
from support.video import DATA


def test_cad60_as_published_equals_its_npz(clips, tmp_path):
    for path in (DATA / "skeletons" / "cad60-as-published").iterdir():
        (tmp_path / path.name.upper()).write_text(path.read_text().replace("\n", "\r\n\r\n"), "utf-8-sig")
    (take,) = published.read_cad60(tmp_path)
    (same,) = (each for each in takes("cad60") if each.name == take.name)
    assert take.label == same.label and take.pick() == pytest.approx(same.pick(), abs=0.002)
    (tmp_path / "0510163513.TXT").write_text("1," * 157)
    with pytest.raises(AfootError, match=r"0510163513\.TXT, line 1: 157 numbers, not the 171 .* 15 joints"):
        published.read_cad60(tmp_path)


def test_msr_daily_as_published_with_nobody_and_two_people(clips, tmp_path):
    take = takes("msr-daily-activity")[40]
    frames = msr_rows(take)
    text = f"{len(frames)} 20\n80\n{frames[0]}{frames[9]}0\n" + "".join(f"40\n{frame}" for frame in frames[2:])
    (path := tmp_path / f"{take.name}_skeleton.txt").write_text(text)
    (read,) = published.read_msr(tmp_path, take.set)
    assert (read.person, read.label) == (take.person, take.label) and read.pick() == pytest.approx(
        take.pick(), abs=0.05
    )
    for spoiled, cause in (
        (text.replace(" 20\n", " 15\n", 1), "20 joints"),
        (text[: text.rindex("\n40\n")], "whole frames"),
    ):
        path.write_text(spoiled)
        with pytest.raises(AfootError, match=f"{path.name}: .*{cause}"):
            published.read_msr(tmp_path, take.set)


def test_msr_action3d_as_published(tmp_path):
    (tmp_path / "a11_s02_e01_skeleton3D.txt").write_text("".join(f"{row % 20 + 1} 1 2 1\n" for row in range(60)))
    (take,) = published.read_msr(tmp_path, "msr-action3d")
    assert take.label == "two hand wave"
    assert take.pick(["head", "neck", "torso", "shoulder_l", "elbow_l", "hand_l", "foot_r"])[2, :, 0].tolist() == [
        20,
        3,
        4,
        1,
        8,
        12,
        19,
    ]


def test_a_bad_npz_is_named(clips, tmp_path):
    with np.load(DATA / "skeletons" / "cmu-mocap.npz") as data:
        np.savez(tmp_path / "short.npz", **dict(data) | {"joints": data["joints"][:, :14]})
    shutil.copy(__file__, tmp_path / "text.npz")
    for name, cause in (("short", "names 19 joints"), ("text", "not a set of skeletons"), ("none", "no such file")):
        with pytest.raises(AfootError, match=f"{name}.npz: .*{cause}"):
            read_set(tmp_path, name)
