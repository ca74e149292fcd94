"""Odd input is refused with a reason, or does no harm."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest
import yaml

from afoot.networks import ready_networks
from afoot_capture.service import CaptureService
from afoot_capture.skeleton_files import to_line
from afoot_gateway.web.routes import checks, incidents, mobility, past
from afoot_keypoints.service import KeypointsService
from afoot_proto.activities import Activities, CheckRequest, CheckResult, PersonActivity, Repertoire
from afoot_proto.commands import Command, Reply, Snapshot, SnapshotRequest
from afoot_proto.home import Camera
from afoot_proto.incidents import Incident
from afoot_proto.mobility import Assessment, Habit, Phase, Sketch, Trial
from afoot_proto.mobility import TestProgress as Progress
from afoot_proto.mobility import TestRequest as Request
from afoot_proto.observations import CameraHealth, Frame, Furniture, PersonPosture, Postures, Region
from afoot_proto.status import ChannelStatus, Heartbeat, Situation, Snooze
from afoot_runtime.broker.codec import decode, encode
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings
from afoot_runtime.settings_file import load_settings
from support.figures import FALL, down, filmed
from support.fuzzing import ROUNDS, mutated
from support.household import Household
from support.video import frames

NOON_S = 1_799_064_000
SOFA = (Furniture("sofa", (0, 0, 60, 40), 0.9),)
SCENES = [
    replace(scene, people=tuple(replace(p, region=Region(p.box, p.box[:2], 900, (9, 9, 0))) for p in scene.people))
    for scene in filmed(FALL, seconds=16, furniture=SOFA)
]
SETTINGS = {
    "cameras": {"room": {"source": "0", "rotate": 90, "zones": {"rest": [[0, 0, 0.1, 0.1]]}, "goes_dark": True}},
    "name": "Zoë",
    "time_zone": "Europe/Lisbon",
    "keep_days": 30,
    "delays": {"fall_s": 1, "silence_s": 40, "fine_s": 9, "remind_s": 1, "next_contact_s": 1, "still_down_s": 1},
    "no_movement": {"hours": 6, "day_starts": "08:00", "day_ends": "22:00"},
    "expected": [{"activity": "walking", "at": "12:00", "camera": "room", "ask": True}],
}


def examples(scene, number):
    """One of each message. Those that hold addresses are left out, as a changed address would be connected to."""
    t_s, name, (body,) = scene.t_s, f"odd {number}", scene.people
    person = PersonPosture(1, "lying", t_s, body.box, True, body.keypoints, ((0, 1, 2),) * 18, 0.7, t_s)
    walk, place = PersonActivity(1, "walking", t_s - 2, t_s), (0.2, 0.6, 0.7, 0.9)
    incident = Incident(name, "on_floor", t_s, t_s, "room", person=1, how="fell", place=place, numbers={"clarity": 1})
    sketch = Sketch(0, "start", ((1, 2),) * 12)
    trial = Trial(0, 9, 9, (Phase("turn", 0, 9),), {"steps": 3}, curves={"hips": (0, 1)}, sketches=(sketch,))
    return (
        *[scene] * 6,
        *[replace(down(t_s, t_s, name=name), people=(person,))] * 4,
        CameraHealth("room", t_s, False, "dark", t_s),
        Activities("room", t_s, (walk,), (walk,)),
        Repertoire(("walking",)),
        CheckRequest(name, "walking", t_s, "room", ask=True),
        CheckResult(name, "walking", "seen", t_s, t_s, "room", 1),
        Request(name, "gait", "room", height_m=1.7),
        Progress(name, "tug", "room", "turn"),
        Assessment(name, "tug", t_s, "room", (trial,)),
        Habit("room", t_s, "stand_up_s", 1.5),
        incident,
        *(
            Command(f"{name} {action}", action, t_s, None, "room", 1, "Ana", 60)
            for action in ("help", "fine", "snooze")
        ),
        Reply(name, incident=incident),
        Heartbeat("pose", name, t_s, "fails"),
        Situation(t_s, (incident,), (name,), (Snooze("room", t_s),), False, (ChannelStatus("a", "b", 1, None),)),
        SnapshotRequest(name, "room"),
        Snapshot(name, t_s, ""),
    )


def through_the_broker(packet, kind):
    """The message, unless it is set aside."""
    with suppress(ValueError):
        return decode(packet, frozenset([kind]))[0]()


def play(home, scenes, start_s, camera="room"):
    for scene in scenes:
        home.beat(t_s := start_s + scene.t_s)
        home.send(scene := replace(scene, camera=camera, t_s=t_s))
        yield scene


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_no_message_that_passes_the_schema_fails_a_service_or_spoils_what_follows(tmp_path, seed):
    chance, taken = random.Random(seed), 0
    settings = Settings({"room": Camera(""), "den": Camera("")}, data_dir=tmp_path)
    with Household(settings, NOON_S) as home:
        home.services["capture"] = CaptureService(home, home.clock, lambda camera: ())
        for number, scene in enumerate(play(home, SCENES[:40], NOON_S)):
            for message in examples(scene, number):
                packet = encode(message)
                body = json.dumps(mutated(json.loads(packet.body), chance)).encode()
                if odd := through_the_broker(replace(packet, body=body), type(message)):
                    home.send(odd)
                    taken += 1
        list(play(home, SCENES, NOON_S + 100, "den"))
        gateway = home.gateway
        assert taken > 300 and [each for each in gateway.state().incidents if each.camera == "den" and each.alerted_at]
        replies = gateway.state(), past.timeline(gateway), incidents.incidents(gateway, 1000), checks.checks(gateway)
        for reply in (*replies, *mobility.results(gateway), *mobility.habits(gateway)):
            json.dumps(reply.model_dump(mode="json"), allow_nan=False)
    with Household(settings, NOON_S + 200) as home:
        home.beat(NOON_S + 200)
        assert [each for each in home.gateway.state().incidents if each.camera == "den"]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_no_frame_that_passes_the_schema_fails_the_keypoints_service(clips, seed):
    chance, service = random.Random(seed), KeypointsService(ready_networks(Settings().keypoints))
    images = frames(clips / "le2i-01.mp4", 1, 4)
    for number, image in enumerate(images * 2):
        rows, columns = chance.choice([(None, None)] * 12 + [(1, 1), (2, None), (None, 3), (99, 77)])
        packet = encode(Frame("room", number, NOON_S + number / 10, 320, 240, image[:rows, :columns]))
        if chance.random() < 0.4:
            packet.properties.headers["frame"] = json.dumps(
                mutated(json.loads(packet.properties.headers["frame"]), chance)
            )
        if frame := through_the_broker(packet, Frame):
            (skeletons,) = service(frame)
            assert through_the_broker(encode(skeletons), type(skeletons))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_changed_keypoints_file_is_analysed_or_refused_with_its_line(analyzer, tmp_path, seed):
    chance, path, refusals = random.Random(seed), tmp_path / "odd.jsonl", []
    good = [to_line("fall", scene, Postures("", 0, (), ())) for scene in SCENES[6:24]]
    for _ in range(100):
        lines = list(good)
        lines[at] = json.dumps(mutated(json.loads(good[at := chance.randrange(len(good))]), chance)) + "\n"
        text = "".join(lines)
        path.write_text(text[: chance.randrange(20, len(text))] if chance.random() < 0.1 else text)
        try:
            json.dumps([analysis.to_json() for analysis in analyzer(path)], allow_nan=False)
        except AfootError as error:
            refusals.append(str(error))
    assert 10 < len(refusals) < 90 and all(", line " in each for each in refusals)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_changed_settings_are_refused_or_the_services_run_on_them(tmp_path, seed):
    chance, ran = random.Random(seed), 0
    for number in range(80):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "afoot.yml").write_text(yaml.safe_dump(mutated(SETTINGS, chance)))
        with suppress(AfootError):
            settings = replace(load_settings(folder / "afoot.yml"), data_dir=folder)
            with Household(settings, NOON_S, ["alerts", "gateway"]) as home:
                for t_s in range(NOON_S, NOON_S + 4):
                    home.beat(t_s)
                    home.send(down(t_s, NOON_S), Command(str(t_s), "fine", t_s))
                for incident in home.gateway.history.still_open():
                    assert through_the_broker(encode(incident), Incident)
            ran += 1
    assert ran > 10
