import io
import json
import math
import os
import runpy
import shutil
import signal
from types import SimpleNamespace

import av
import httpx
import numpy as np
import psutil
import pytest
from PIL import Image

from support.faults import CLIP
from support.ros import PACKAGE, Ros
from support.servers import AFOOT, TOKEN, Home, afoot, free_port
from support.video import FPS, ffmpeg


@pytest.fixture
def ros(clips, tmp_path):
    if not (shutil.which("roslaunch") and shutil.which("catkin_make")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no ROS 1; see docs/ros.md")
    with Ros(tmp_path) as started:
        yield started


def pictures_of(video, folder, *options):
    folder.mkdir()
    ffmpeg("-i", video, *options, "-vf", f"fps={FPS}", "-q:v", 2, folder / "%04d.jpg")
    return sorted(folder.iterdir())


def is_(status, words=""):
    return lambda message: message["status"] == status and words in message["summary"]


def test_a_robot_learns_of_a_fall_times_a_walk_and_knows_when_afoot_cannot_see(ros, clips, tmp_path):
    fall = pictures_of(clips / CLIP, tmp_path / "fall")
    walk = pictures_of(clips.parent / "walk-tests" / "tug-2.mp4", tmp_path / "walk", "-ss", 1.5)
    home, camera_port = Home(tmp_path, free_port()), free_port()
    (tmp_path / "afoot.yml").write_text(json.dumps({"port": home.port, "delays": {"fall_s": 2}}))
    (tmp_path / "token").write_text(TOKEN)

    # One bridge starts Afoot, and the other finds it running.
    launch = ros.start(AFOOT, "ros", "image:=/head/image_raw", f"camera_port:={camera_port}", AFOOT_TOKEN=TOKEN)
    ros.start_robot("/afoot", "/hall")
    ros.until("/afoot/status", is_("cannot_see"))
    arguments = {"name": "hall", "camera": "hall", "image": "/hall/compressed", "start_afoot": "false"}
    arguments |= {"url": home.url, "token_file": tmp_path / "token"}
    ros.start("roslaunch", "afoot_ros", "afoot.launch", *(f"{name}:={value}" for name, value in arguments.items()))
    ros.show("/head/image_raw", fall[:1])
    ros.show("/hall/compressed", walk[:1])
    ros.until("/hall/postures", lambda each: each["camera"] == "hall" and not each["stale"])
    ros.until("/hall/status", is_("well"))
    assert httpx.get(f"http://127.0.0.1:{camera_port}/", trust_env=False).status_code == 404

    ros.call("/afoot/check_activity", activity="juggling")
    assert "no activity is named 'juggling'" in ros.until("/afoot/check_activity")["error"]
    ros.call("/hall/check_activity", activity="walking", camera="hall")
    ros.call("/hall/walk_test")
    ros.until("/hall/walk_phase")
    ros.show("/hall/compressed", walk)
    ros.show("/head/image_raw", fall)

    def has(name, number):
        return lambda each: (
            each["camera"] == "robot"
            and any((person["name"], person["class_number"]) == (name, number) for person in each["people"])
        )

    ros.until("/afoot/postures", has("standing", 3))
    assert not ros.until("/afoot/postures", has("lying", 1))["stale"]
    seen = ros.until("/afoot/skeletons", lambda e: e["camera"] == "robot" and e["people"] and e["people"][0]["seen"])
    joints = seen["people"][0]["joints"]
    assert (seen["width"], seen["height"]) == (320, 240) and 0 < joints[1]["y"] < joints[8]["y"] < 240  # neck, hip
    (incident,) = ros.until("/afoot/incidents", lambda e: any(i["alerted"] for i in e["incidents"]))["incidents"]
    assert (incident["kind"], incident["camera"], incident["fell"]) == ("on_floor", "robot", True)
    assert incident["id"] in [each["id"] for each in home.incidents()]
    ros.until("/afoot/activities", lambda each: "walking" in [person["name"] for person in each["people"]])
    assert ros.until("/hall/check_activity")["verdict"] == "seen"
    trial = ros.until("/hall/walk_test")
    assert trial["complete"] and trial["total_s"] == pytest.approx(11.5, abs=2)
    assert [each["name"] for each in trial["phases"]] == ["stand_up", "walk_out", "turn", "walk_back", "sit_down"]

    ros.heard["/afoot/walk_phase"].clear()
    ros.call("/afoot/walk_test")
    ros.until("/afoot/walk_phase")
    ros.call("/afoot/stop_walk_test")
    trial = ros.until("/afoot/walk_test")
    assert not trial["complete"] and math.isnan(trial["total_s"]) and trial["note"]

    # Afoot hangs and then dies, while a camera's topic goes and comes back.
    ros.show("/hall/compressed", [])
    (watch,) = (each for each in ros.descendants() if {AFOOT, "watch"} <= set(each.cmdline()))
    for heard in ros.heard.values():
        heard.clear()
    watch.send_signal(signal.SIGSTOP)
    ros.until("/afoot/status", is_("unreachable", "timed out"))
    assert [each["id"] for each in ros.until("/afoot/incidents", lambda e: e["stale"])["incidents"]] == [incident["id"]]
    assert ros.until("/afoot/postures", lambda each: each["stale"] and has("lying", 1)(each))
    watch.kill()
    ros.heard["/afoot/skeletons"].clear()
    ros.show("/hall/compressed", walk[:1])
    ros.until("/afoot/skeletons", lambda each: each["camera"] == "hall")
    assert incident["id"] in [
        each["id"] for each in ros.until("/afoot/incidents", lambda e: not e["stale"])["incidents"]
    ]

    told = [ros.master.getParam("/test", "/"), [each.cmdline() for each in ros.descendants()]]
    nodes = launch.children()
    ros.stop(launch)
    assert not psutil.wait_procs(nodes, 10)[1]
    assert TOKEN not in f"{told}{ros.logs}" and f":{camera_port}/" not in f"{told}{ros.logs}"


def test_each_encoding_gives_the_same_picture_and_a_missing_ros_is_named():
    pictures = SimpleNamespace(**runpy.run_path(PACKAGE / "src" / "afoot_ros" / "pictures.py"))
    y, x = np.mgrid[:48, :64]
    rgb = np.dstack([4 * x, 5 * y, 255 - 2 * (x + y)]).astype(np.uint8)
    grey, alpha = rgb[..., :1], np.zeros((48, 64, 1), np.uint8)
    yuyv = av.VideoFrame.from_ndarray(rgb, "rgb24").to_ndarray(format="yuyv422")

    def image(encoding, pixels, **changes):
        rows = np.pad(pixels.reshape(48, -1).view(np.uint8), ((0, 0), (0, 6)))
        fields = {"width": 64, "height": 48, "step": rows.shape[1], "is_bigendian": pixels.dtype == ">u2"}
        return SimpleNamespace(encoding=encoding, data=rows.tobytes(), **fields | changes)

    def png(pixels):
        Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
        return SimpleNamespace(format="png", data=file.getvalue())

    deep = grey.astype("<u2") << 8
    raw = [
        (rgb, "rgb8", rgb), (rgb, "bgr8", rgb[..., ::-1]), (rgb, "rgba8", np.dstack([rgb, alpha])),
        (rgb, "bgra8", np.dstack([rgb[..., ::-1], alpha])),
        (rgb, "yuv422_yuy2", yuyv), (rgb, "yuv422", yuyv[..., ::-1]),
        (grey, "mono8", grey), (grey, "mono16", deep), (grey, "mono16", deep.astype(">u2")),
    ]  # fmt: skip
    jpegs = [(wanted, name, pictures.from_image(image(name, pixels))) for wanted, name, pixels in raw]
    jpegs += [(wanted, "png", pictures.from_compressed(png(p))) for wanted, p in ((rgb, rgb), (grey, deep[..., 0]))]
    for wanted, name, jpeg in jpegs:
        assert np.abs(np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB"), int) - wanted).mean() < 3, name

    with pytest.raises(ValueError, match="image_proc"):
        pictures.from_image(image("bayer_rggb8", grey))
    with pytest.raises(ValueError, match="no 64x49 rgb8 picture"):
        pictures.from_image(image("rgb8", rgb, height=49))
    for data in b"", png(rgb).data[:60]:
        with pytest.raises(ValueError, match="PNG"):
            pictures.from_compressed(SimpleNamespace(format="png", data=data))

    run = afoot("ros", PATH="")
    assert run.returncode == 2 and "apt install" in run.stderr and run.stderr.count("\n") == 1
