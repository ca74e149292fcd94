"""Silent cameras, services and homes, on a clock that the test moves."""

from datetime import UTC, datetime

import av
import cv2
import numpy as np
import pytest

from afoot_alerts.core import AlertsCore
from afoot_alerts.stillness import Stillness
from afoot_alerts.watchdog import BROKER, Watchdog
from afoot_capture.liveness import BLANK, FROZEN, Liveness
from afoot_capture.pictures import Picture
from afoot_proto.commands import Command
from afoot_proto.observations import CameraHealth, PersonPosture, Postures
from afoot_proto.status import EYES, SERVICES, Heartbeat
from afoot_runtime.settings import Delays, NoMovement
from support.video import ffmpeg, frames


def watch(*outages, seconds=400, jump_at=None, expected=False):
    """Each outage is a part, and the seconds in which it is down. Gives what the family hears, and when."""
    core, said, since_s = AlertsCore(Delays()), [], 0
    watchdog = Watchdog("alerts", [BROKER, *(set(SERVICES) - {"alerts"})], Delays().silence_s, 0, all_start=True)
    watchdog.watch_cameras(["hall"])
    for second in range(seconds):
        t_s = second + 86400 * (second >= (jump_at or seconds))
        dead = {part for part, when in outages if second in when}
        for change in core(watchdog.findings(t_s)):
            said += [(second, change.event, change.incident.camera or change.incident.service)] * bool(change.event)
        since_s = since_s if "hall" in dead else t_s
        news = [Heartbeat(name, name, t_s) for name in SERVICES if name not in dead]
        problem = "it sends nothing" if "hall" in dead else None
        news += [CameraHealth("hall", t_s, not problem, problem, since_s, expected)] * ("capture" not in dead)
        news += [Postures("hall", t_s, (), ())] * (not dead & {"hall", "analysis", *EYES})
        for message in news * (BROKER not in dead):
            watchdog.hear(message)
    return said


def test_scenario_21_five_seconds_tell_nobody_and_a_minute_does_and_so_does_the_recovery():
    assert watch(("hall", range(100, 105))) == []
    assert watch(("hall", range(100, 160))) == [(139, "alert", "hall"), (171, "resolved", "hall")]


@pytest.mark.parametrize("part", [BROKER, "capture", "keypoints", "pose", "activity", "gateway"])
@pytest.mark.parametrize("start", [0, 100])
def test_one_cause_is_told_once_within_90_seconds(part, start):
    (alert, recovery) = watch((part, range(start, 300)))
    assert alert[1:] == ("alert", part) and alert[0] - start <= 90 and recovery[1:] == ("resolved", part)


def test_a_camera_that_reconnects_slowly_after_its_service_is_back_is_not_blamed():
    assert {each[2] for each in watch(("capture", range(100, 200)), ("hall", range(200, 208)))} == {"capture"}


def test_a_camera_that_comes_and_goes_is_one_incident():
    flapping = [second for second in range(100, 300) if second % 20 > 2]
    assert [each[1] for each in watch(("hall", flapping))] == ["alert", "resolved"]


def test_frames_that_lead_nowhere_are_told_though_every_service_looks_well():
    assert watch(("analysis", range(100, 400))) == [(139, "alert", "hall")]


def test_a_recording_that_ends_and_a_clock_set_forward_raise_nothing():
    assert watch(("hall", range(100, 400)), expected=True) == watch(jump_at=100) == []


def quiet_home(hours, start_hour=9, moves=(), away_at=None, watching=True):
    core, start_s = AlertsCore(Delays()), datetime(2027, 3, 1, start_hour, tzinfo=UTC).timestamp()
    stillness, said = Stillness(NoMovement(), core.modes, start_s), []
    for second in range(0, 3600 * hours, 5):
        t_s = start_s + second
        if second == away_at:
            core(Command("away", "away", t_s))
        changes = core(stillness.findings(t_s, watching, datetime.fromtimestamp(t_s, UTC).time()))
        said += [(round(second / 3600, 1), change.event) for change in changes if change.event in ("alert", "resolved")]
        if second in moves:
            stillness.hear(
                Postures("hall", t_s, (PersonPosture(1, "standing", 0, (0, 0, 1, 1), True, moved_s=t_s),), ())
            )
    return said, core.modes


def test_no_movement_counts_daytime_only_and_ends_with_a_movement():
    assert quiet_home(9, moves=[3600, 8 * 3600])[0] == [(7, "alert"), (8, "resolved")]
    assert quiet_home(18, start_hour=20)[0] == [(16, "alert")]
    assert quiet_home(9, watching=False)[0] == []


def test_away_outlasts_the_walk_to_the_door_and_ends_when_someone_is_seen():
    said, modes = quiet_home(9, moves=range(0, 120, 5), away_at=30)
    assert said == [] and modes.away_s
    assert quiet_home(9, moves=[7200], away_at=30)[0] == [(8, "alert")]


def verdict(images):
    liveness = Liveness()
    for index, image in enumerate(images):
        pixels = image if isinstance(image, av.VideoFrame) else av.VideoFrame.from_ndarray(image, "rgb24")
        liveness.see(Picture(index, index / 5, pixels, 0, None))
    return liveness.problem(0)[0]


@pytest.mark.parametrize(("filters", "problem"), [("null", FROZEN), ("noise=alls=4:allf=t", None)])
def test_a_frozen_stream_is_told_from_a_still_room(clips, tmp_path, filters, problem):
    still = f"trim=end_frame=1,loop=-1:1,setpts=N/5/TB,{filters}"
    ffmpeg(
        "-i",
        clips / "le2i-01.mp4",
        "-vf",
        still,
        "-r",
        5,
        "-t",
        80,
        "-g",
        20,
        "-preset",
        "veryfast",
        tmp_path / "a.mp4",
    )
    with av.open(tmp_path / "a.mp4") as video:
        assert verdict(video.decode(video=0)) == problem


def test_a_covered_lens_is_told_from_a_dim_room_though_the_camera_writes_its_clock(clips):
    room, random = frames(clips / "le2i-01.mp4", end_s=1)[0], np.random.default_rng(0)

    def filmed(image):
        noisy = (image + random.normal(0, 6, (30, *room.shape))).clip(0, 255).astype(np.uint8)
        return [cv2.putText(each, f"12:00:{n}", (8, 20), 0, 0.6, (255, 255, 255), 2) for n, each in enumerate(noisy)]

    assert verdict(filmed(0.3 * room)) is None
    assert verdict(filmed(np.linspace(20, 70, room.shape[1])[:, None])) == BLANK
