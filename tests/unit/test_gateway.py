import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afoot_gateway.core import GatewayCore
from afoot_gateway.diary import Diary
from afoot_gateway.entities import slug
from afoot_gateway.history import History, Span, day_bounds
from afoot_gateway.recorder import Recorder
from afoot_proto.home import Camera
from afoot_proto.incidents import Incident, Tick
from afoot_proto.observations import CameraHealth, PersonPosture, Postures
from afoot_proto.status import SERVICES, Heartbeat, Situation
from afoot_runtime.links import Link
from afoot_runtime.settings import Settings


def seen(t_s, posture="lying", camera="hall"):
    return Postures(camera, t_s, (PersonPosture(1, posture, 101, (0, 0, 1, 1)),), ())


def test_state_changes_only_with_the_facts_and_never_passes_for_well_when_stale():
    core = GatewayCore(Settings({"hall": Camera("")}), 100)
    for message in (
        *(Heartbeat(name, "", 100) for name in SERVICES),
        Situation(100, ()),
        CameraHealth("hall", 100, True),
    ):
        core.hear(message)
    (lying_down,) = core.hear(seen(101))
    assert core.has_changed() and core.state().status == "well" and lying_down.since == "1970-01-01T00:01:41.000Z"
    assert core.hear(seen(102)) == [] and not core.has_changed()
    core.hear(Tick(120))
    state = core.state()
    assert core.has_changed() and state.status == "cannot_see" and state.stale
    assert state.cameras[0].stale and not state.cameras[0].online and all(each.stale for each in state.services)


def test_health_fails_at_once_when_incidents_cannot_be_stored():
    core = GatewayCore(Settings(), 100)
    assert all(core.health(100).values())
    core.hear(Situation(100, (), stores=False))
    assert [name for name, well in core.health(100).items() if not well] == ["store"]


def test_two_cameras_on_one_person_count_their_time_once_and_a_gap_counts_for_nothing():
    diary = Diary()
    for t_s in range(1, 400):
        for camera in ("hall", "den") * (not 200 < t_s < 300):
            diary.hear(seen(t_s, "sitting" if t_s < 100 else "standing", camera))
        diary.count(t_s, UTC)
    spans, days = diary.unsaved()
    assert days == {"1970-01-01": [0, 98, pytest.approx(201, abs=5)]}
    hall = sorted((span.start_s, span.end_s, span.label) for span in spans if span.camera == "hall")
    assert hall == [(1, 100, "sitting"), (100, 200, "standing"), (300, 399, "standing")]


def test_the_day_on_which_the_clocks_go_back_has_25_hours():
    start_s, end_s = day_bounds(date(2027, 10, 31), ZoneInfo("Europe/Lisbon"))
    assert end_s - start_s == 25 * 3600


def test_retention_keeps_the_last_days_on_record_and_open_incidents_whatever_the_clock_says(tmp_path):
    history = History(tmp_path / "history.db")
    for day in ("2027-01-01", "2027-01-02", "2027-01-03", "2040-01-01"):
        t_s = datetime.fromisoformat(f"{day}T12:00Z").timestamp()
        history.save_time([Span(t_s, "hall", 1, "posture", "lying", t_s + 5)], {day: (5, 0, 0)})
        history.save_incident(Incident(day, "on_floor", t_s, t_s, end_s=t_s + 5))
        history.save_replay(day, b"[]")
    history.save_incident(Incident("open", "on_floor", 5, 15))
    history.prune(3, UTC)
    kept = ["2027-01-02", "2027-01-03", "2040-01-01"]
    assert [each.day for each in history.days()] == kept and len(next(history.all_spans())) == 3
    assert [each.id for each in history.newest(9)][::-1] == ["open", *kept] and not history.replay("2027-01-01")


def test_over_its_limit_the_history_loses_its_oldest_spans_and_no_incident(tmp_path, monkeypatch):
    monkeypatch.setattr("afoot_gateway.history.MAX_BYTES", 600_000)
    history = History(tmp_path / "history.db")
    history.save_incident(Incident("old", "on_floor", 1, 2, end_s=3))
    for start_s in range(0, 60_000, 5000):
        history.save_time(
            [Span(t_s, "hall", 1, "posture", "lying", t_s + 1) for t_s in range(start_s, start_s + 5000)], {}
        )
        while history.thin():
            pass
    kept = [span.start_s for batch in history.all_spans() for span in batch]
    assert kept == list(range(60_000 - len(kept), 60_000)) and 5000 < len(kept) < 30_000 and history.incident("old")
    history.close()
    assert (tmp_path / "history.db").stat().st_size < 900_000


def test_a_diary_that_cannot_be_saved_is_a_problem_until_it_is(tmp_path):
    recorder = Recorder(history := History(tmp_path / "history.db"))
    recorder.tick(1, Settings())
    with closing(sqlite3.connect(tmp_path / "history.db")) as blocker:
        blocker.execute("BEGIN EXCLUSIVE")
        recorder.hear(seen(40))
        recorder.tick(40, Settings())
        assert recorder.problem
    recorder.tick(80, Settings())
    assert not recorder.problem and history.days()[0].lying_s > 0


def test_a_row_that_cannot_be_read_hides_no_other(tmp_path):
    history = History(tmp_path / "history.db")
    for name, number in (("spoilt", float("nan")), ("good", 1)):
        history.save_incident(Incident(name, "on_floor", 1, 2, numbers={"clarity": number}))
    assert [each.id for each in history.still_open()] == ["good"]


def test_an_incident_that_nobody_keeps_is_closed_but_not_while_the_service_that_it_names_is_failing():
    stalled = Incident("deputy's", "service_stalled", 0, 0, service="alerts")
    core, closed_s = GatewayCore(Settings(), 0, [stalled, Incident("lost", "on_floor", 0, 0)]), {}
    for t_s in range(300):
        for message in (
            Tick(t_s),
            Heartbeat("alerts", "", t_s, "is failing" if t_s < 200 else None),
            Situation(t_s, ()),
        ):
            core.hear(message)
        closed_s = {each.id: t_s for each in core.orphans()} | closed_s
    assert closed_s == {"lost": 61, "deputy's": 261}


@given(st.permutations([1, 2, 3, 3, 1]))
def test_the_highest_revision_wins_in_any_order(tmp_path_factory, revisions):
    history = History(tmp_path_factory.mktemp("history") / "history.db")
    for revision in revisions:
        history.save_incident(Incident("one", "on_floor", 1, 2, end_s=9 if revision == 3 else None, revision=revision))
    assert history.incident("one").revision == 3 and not history.still_open()


def test_pages_hold_each_incident_once(tmp_path):
    history = History(tmp_path / "history.db")
    for number in range(5):
        history.save_incident(Incident(str(number), "on_floor", number // 2, 9))
    first = history.newest(3)
    assert [each.id for each in first + history.newest(3, first[-1])] == list("43210")


@given(st.sets(st.text(max_size=80), max_size=9))
def test_each_room_has_its_own_word_in_a_topic(names):
    words = {slug(name) for name in names | {"Hall", "hall", "a/b#", "a_b_"}}
    assert len(words) == len(names | {"Hall", "hall", "a/b#", "a_b_"})
    assert all(word.isascii() and word.replace("_", "").isalnum() for word in words)


def test_a_link_expires_and_cannot_be_altered():
    link = Link("one", "contact", "Zoë", 100)
    token, other = link.signed("key"), Link("two", "contact", "Zoë", 100).signed("other key")
    assert Link.read(token, "key", 99) == link
    forged = f"{other.rpartition('.')[0]}.{token.rpartition('.')[2]}"
    assert not any([Link.read(token, "key", 100), Link.read(forged, "key", 0), Link.read("é\0", "key", 0)])
