"""A still room goes undecoded, and nothing else changes."""

import numpy as np
import pytest

from afoot_capture.gate import MotionGate
from afoot_capture.recordings import Video
from support.video import ffmpeg

ENCODERS = {
    "camera.mp4": "-c:v libx264 -g 50 -bf 0",
    "reordered.mp4": "-c:v libx264 -g 75",
    "offset.ts": "-c:v libx264 -g 40 -output_ts_offset 1000",
    "closed.mkv": "-c:v libx265 -x265-params log-level=none:keyint=50:open-gop=0",
    "open.mkv": "-c:v libx265 -x265-params log-level=none:keyint=50",
}


def still_then(clips, path, filters, options):
    scene = f"scale=640:360,fps=25,trim=end_frame=1,tpad=stop_mode=clone:stop_duration=19,{filters}"
    source = clips / "misc-people-come-and-go.mp4"
    ffmpeg("-i", source, "-filter_complex", scene, "-t", 19, "-preset", "veryfast", *options.split(), path)
    return path


def watched(path, dozing):
    """Each frame's time, how many were decoded, and the frames in which something moved."""
    gate, times, decoded, moved, last = MotionGate(""), [], 0, {}, None
    for picture in Video(path):
        if not dozing:
            object.__setattr__(picture, "on_verdict", None)
        times.append(picture.t_s)
        decoded, last = decoded + (picture.pixels is not last), picture.pixels
        if (frame := gate(picture)) and not frame.still:
            moved[frame.frame] = frame.image
    return times, decoded, moved


@pytest.mark.parametrize("name", ENCODERS)
def test_something_small_and_brief_wakes_it_on_the_same_frames(clips, tmp_path, name):
    hand = "null[room];color=gray:18x18[hand];[room][hand]overlay=300+60*(t-12):200:enable='between(t,12.3,12.9)'"
    path = still_then(clips, tmp_path / name, hand, ENCODERS[name])
    (times, decoded, moved), (true_times, frames, truly_moved) = (watched(path, dozing) for dozing in (True, False))
    assert times == pytest.approx(true_times) and moved.keys() == truly_moved.keys() and len(moved) > 5
    assert all(np.array_equal(moved[frame], truly_moved[frame]) for frame in moved)
    assert decoded == frames if name == "open.mkv" else decoded < 0.7 * frames


def test_it_stays_awake_where_noise_could_hide_someone(clips, tmp_path):
    path = still_then(clips, tmp_path / "night.mp4", "noise=alls=12:allf=t", ENCODERS["camera.mp4"])
    times, decoded, _ = watched(path, True)
    assert decoded == len(times)
