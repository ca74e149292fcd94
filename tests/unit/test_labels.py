import pytest

from afoot_runtime.errors import AfootError
from afoot_training.labels import read_labels

CLEAN = "clip,room,ends,posture,fall_start_s,fall_end_s\na b.mp4,hall,floor,lying,1.5,2.5\nday 2/c.mp4,hall,safe,,,\n"


def read(folder, text):
    (folder / "labels.csv").write_text(text)
    return read_labels(folder)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".5", ",5"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace(",", ";").replace(".5", ",500"),
        "sep=,\nOur clips\n" + CLEAN,
        "\n" + CLEAN.replace("\n", "\n,,,\n").replace(",", ", "),
        CLEAN.replace("clip", "Clip").replace("floor", "FLOOR").replace("fall_end_s", "Fall End S"),
    ],
)
def test_a_spreadsheets_habits_change_nothing(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, CLEAN)
    assert read(tmp_path, text)[0].fall_end_s == 2.5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("floor", "flor", "line 2: 'ends'"),
        ("2.5", "soon", "fall_end_s"),
        ("ends", "x", "columns"),
        ("day 2/c.", "a b.", "twice"),
        ("2.5", '"2,500"', "write 2500 or 2.500"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(AfootError, match=message):
        read(tmp_path, CLEAN.replace(old, new))
