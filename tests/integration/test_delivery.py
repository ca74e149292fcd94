"""The alerts service with its real database, webhooks and mail, on a clock that the test moves."""

import gc
import json
import socket
import sqlite3
import ssl
from contextlib import closing
from itertools import product

import pytest

from afoot_alerts import courier
from afoot_alerts.channels import open_channel
from afoot_alerts.ledger import MIGRATIONS
from afoot_alerts.service import AlertsService
from afoot_alerts.troubles import digest
from afoot_proto.commands import Command, Reply
from afoot_proto.home import DEMO_NAME, Contact, PageSettings
from afoot_proto.incidents import Incident, Tick
from afoot_runtime.bus import MemoryBus
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings
from support.figures import down
from support.household import SetClock
from support.post import MailServer
from support.servers import Webhook, eventually, free_port

NOON_S = 1_799_064_000  # 4 January 2027, in UTC


class Alerts(SetClock):
    def __init__(self, settings, t_s):
        super().__init__(NOON_S + t_s)
        self.service = AlertsService(settings, self, MemoryBus(), all_start=False)
        self.service.configure(settings, PageSettings(link_key="key"))

    def at(self, t_s, message=None):
        self.t_s = NOON_S + t_s
        return self.service(message or Tick(self.t_s))

    def down(self, t_s, camera="room", **changes):
        postures = down(NOON_S + t_s, NOON_S, **changes)
        return self.at(t_s, type(postures)(camera, postures.t_s, (), postures.down))


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*urls, t_s=0, **settings):
        if started:
            started.pop().service.close()
        started.append(Alerts(Settings(notify=urls, data_dir=tmp_path, **{"time_zone": "UTC"} | settings), t_s))
        return started[0]

    yield start
    started.pop().service.close()


def outbox(folder):
    with closing(sqlite3.connect(folder / "alerts.db")) as db:
        return db.execute("SELECT * FROM outbox").fetchall()


def test_an_incident_is_stored_when_it_opens_and_alerted_after_a_restart(start, webhook):
    start(webhook.url).down(1)
    alerts = start(webhook.url, t_s=5, time_zone="Asia/Kolkata", name="Zoë")
    assert [each.id for each in alerts.at(10) if isinstance(each, Incident)] == ["one", "one"]
    (post,) = eventually(lambda: webhook.confirmed)
    assert post.keys() >= {"id", "delivery_id", "event", "kind", "camera", "started_at", "message"}
    assert post["message"] == "Someone is on the floor (at Zoë's, room): fell at 17:30, on the floor for 10 s."


def test_someone_who_got_up_during_a_restart_wakes_nobody(start, webhook, tmp_path):
    start(webhook.url).down(1)
    alerts = start(webhook.url, t_s=15)
    alerts.at(15)
    alerts.down(15.5, end_s=NOON_S + 6, outcome="rose")
    alerts.at(30)
    assert not outbox(tmp_path) and not webhook.tries


def test_scenario_28_an_alert_waits_for_the_line_and_says_that_it_is_late(start, webhook, tmp_path):
    webhook.status = 500
    alerts = start(webhook.url)
    alerts.down(10)
    eventually(lambda: len(webhook.tries) >= 2)
    for t_s in range(11, 600, 4):
        alerts.at(t_s)
    alerts.down(610, end_s=NOON_S + 609, outcome="rose")
    webhook.status = 200
    eventually(lambda: not outbox(tmp_path), 15)
    assert [each for each in webhook.events() if each[0] == "on_floor"] == [
        ("on_floor", "alert"),
        ("on_floor", "resolved"),
    ]
    first, late = webhook.tries[0], next(post for post in webhook.confirmed if post["kind"] == "on_floor")
    assert first["delivery_id"] == late["delivery_id"] and not first["late"]
    assert late["message"].endswith("This message is 10 min late: it was due at 12:00.")


@pytest.mark.parametrize("restart_s", [60, -86400], ids=["a minute later", "with the clock a day behind"])
def test_scenario_29_after_a_power_cut_it_is_still_open_and_its_reminders_go_on(start, webhook, tmp_path, restart_s):
    start(webhook.url).down(10)
    eventually(lambda: webhook.confirmed and not outbox(tmp_path))
    alerts = start(webhook.url, t_s=restart_s)
    alerts.at(alerts.t_s - NOON_S + 120)
    eventually(lambda: webhook.events() == [("on_floor", "alert"), ("on_floor", "reminder")])


def test_a_hanging_channel_delays_no_other(start, webhook):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1]
        start(f"http://127.0.0.1:{port}/", f"mailto://127.0.0.1:{port}?from=a@example.org", webhook.url).down(10)
        assert eventually(lambda: webhook.confirmed, 3)


def test_an_unsent_alert_goes_to_the_corrected_address_and_not_again_to_the_others(start, webhook, tmp_path):
    with Webhook() as corrected:
        start(f"http://127.0.0.1:{free_port()}/typo-secret", webhook.url).down(10)
        eventually(lambda: len(outbox(tmp_path)) == 1)
        start(corrected.url, webhook.url, t_s=11)
        eventually(lambda: not outbox(tmp_path))
        assert corrected.events() == [("on_floor", "alert")] and len(webhook.tries) == 1
    assert not any(b"-secret" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("restart", [False, True], ids=["on the page", "in the file"])
def test_an_address_that_is_added_during_an_incident_gets_its_alert_before_its_end(start, webhook, tmp_path, restart):
    with Webhook() as second, Webhook() as untold:
        alerts = start(contacts=(Contact("Ana", (webhook.url,)),))
        alerts.down(10)
        eventually(lambda: webhook.confirmed and not outbox(tmp_path))
        contacts = Contact("Ana", (webhook.url, second.url)), Contact("Bo", (untold.url,))
        if restart:
            alerts = start(contacts=contacts, t_s=12)
        for _ in range(2):
            alerts.service.configure(Settings(contacts=contacts), PageSettings())
        alerts.down(20, end_s=NOON_S + 19, outcome="rose")
        eventually(lambda: not outbox(tmp_path))
    for told in (webhook, second):
        assert [post["event"] for post in told.tries] == ["alert", "resolved"]
    assert not untold.tries


def test_a_corrected_address_gets_no_ending_whose_alert_went_to_the_old_one(start, webhook, tmp_path):
    with Webhook() as old:
        alerts = start(old.url)
        alerts.down(10)
        eventually(lambda: old.confirmed and not outbox(tmp_path))
        old.status = 500
        alerts.down(20, end_s=NOON_S + 19, outcome="rose")
        start(webhook.url, t_s=21)
    assert not outbox(tmp_path) and not webhook.tries


def test_a_dead_address_keeps_the_newest_incidents_whole_and_never_loses_an_open_one(
    start, webhook, tmp_path, monkeypatch
):
    monkeypatch.setattr(courier, "MAX_WAITING", 7)
    webhook.status = 500
    alerts = start(webhook.url)
    alerts.down(10, "den", name="open")
    for number in range(20):
        alerts.down(11 + number, name=str(number), end_s=NOON_S + 10.5 + number, outcome="rose")
    whole = {("open", "alert"), *product(("17", "18", "19"), ("alert", "resolved"))}
    assert {row[1:3] for row in outbox(tmp_path)} == whole


@pytest.mark.parametrize(("camera", "ends"), [(DEMO_NAME, True), ("room", False)])
def test_removing_a_camera_ends_only_the_demos_fall(start, camera, ends):
    alerts = start()
    alerts.down(1, camera)
    assert any(each.end_s for each in alerts.at(2) if isinstance(each, Incident)) == ends


def test_while_the_database_cannot_be_written_alerts_go_out_and_commands_are_not_confirmed(start, webhook, tmp_path):
    alerts = start(webhook.url)
    with closing(sqlite3.connect(tmp_path / "alerts.db")) as blocker:
        blocker.execute("BEGIN EXCLUSIVE")
        alerts.down(10)
        assert eventually(lambda: webhook.confirmed) and alerts.service.problem
        situation, *others = alerts.at(11, Command("c", "acknowledge", NOON_S + 11, "one"))
        assert not situation.stores and Reply not in map(type, others)
    assert Reply in map(type, alerts.at(14)) and not alerts.service.problem
    eventually(lambda: not outbox(tmp_path))


def test_posts_leave_no_tls_contexts_for_the_garbage_collector(webhook):
    channel, contexts = open_channel(webhook.url), []
    for _ in range(4):
        channel.send({})
        contexts.append(sum(type(each) is ssl.SSLContext for each in gc.get_objects()))
    assert contexts[-1] <= contexts[0]


def test_mail_keeps_a_rooms_name_as_text_and_has_a_link(start):
    room = "<script>Zoë's\r\nBcc: x@example.org"
    with MailServer() as mail:
        start(contacts=(Contact("Ana", (mail.url,)),), public_url="https://home.example.org/").down(10, room)
        (letter,) = eventually(lambda: mail.letters)
    text = letter.get_content()
    assert "<script>Zoë's Bcc" in letter["Subject"] and "Bcc" not in letter
    assert (
        letter.get_content_type() == "text/plain"
        and "<script>Zoë" in text
        and "https://home.example.org/answer/" in text
    )


def test_ntfy_gets_a_button_and_only_the_person_gets_the_question(start, webhook):
    with Webhook() as speaker:
        ntfy, ask = (f"ntfy://127.0.0.1:{server.server_port}/topic" for server in (webhook, speaker))
        alerts = start(ntfy, ask=(ask,), public_url="https://home.example.org")
        alerts.down(3)
        alerts.down(10)
        (alert,), (question,) = eventually(lambda: webhook.confirmed), eventually(lambda: speaker.confirmed)
    assert "on the floor" in alert["message"] and "Are you all right?" in question["message"]
    assert webhook.headers["X-Priority"] == "max" and webhook.headers["X-Actions"].startswith(
        'http, "On my way", https'
    )
    assert [each.split(", ")[1] for each in speaker.headers["X-Actions"].split("; ")] == [
        '"I\'m fine"',
        '"I need help"',
    ]


def test_the_first_database_format_opens_with_its_incident_and_its_unsent_alert(start, webhook, tmp_path):
    old = {"id": "old", "kind": "on_floor", "camera": "room", "person": 1, "how": "fell", "doubtful": False}
    old |= {"place": [0, 0, 1, 1], "numbers": {}, "start_s": NOON_S, "due_s": NOON_S + 10, "alert_s": NOON_S + 10}
    body = {"id": "old", "event": "alert", "kind": "on_floor", "message": "Someone is on the floor."}
    with closing(sqlite3.connect(tmp_path / "alerts.db")) as db, db:
        db.executescript(f"{(MIGRATIONS / '001-incidents.sql').read_text()}; PRAGMA user_version = 1")
        db.execute("INSERT INTO incidents VALUES ('old', ?, NULL, ?)", [NOON_S, json.dumps(old | {"revision": 2})])
        db.execute("INSERT INTO outbox VALUES ('d', 'old', 'alert', ?, ?)", [digest(webhook.url), json.dumps(body)])
    assert [each.id for each in start(webhook.url, t_s=60).at(60) if isinstance(each, Incident)] == ["old"]
    (post,) = eventually(lambda: webhook.confirmed)
    assert post["delivery_id"] == "d" and post["late"]


@pytest.mark.parametrize(
    "url", ["ntfy://secret", "example.org/secret", "http://", "http://host:port/", "tgram://secret"]
)
def test_an_address_that_could_never_work_or_goes_astray_is_refused(url):
    with pytest.raises(AfootError, match="notify") as refusal:
        open_channel(url)
    assert "secret" not in str(refusal.value)
