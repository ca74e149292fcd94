import socket
import sqlite3

import pytest

from afoot_alerts.service import AlertsService
from afoot_alerts.store import Store
from afoot_proto.incidents import Tick
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Delays
from support.figures import down
from support.servers import eventually, free_port


@pytest.fixture
def start(tmp_path):
    services = []

    def start(*urls):
        services.append(AlertsService(store := Store(tmp_path / "alerts.db"), Delays(), urls))
        services[-1].start()
        return services[-1], store

    yield start
    for service in services:
        service.stop()


def test_an_incident_is_stored_when_it_opens_and_alerted_after_a_restart(start, webhook):
    start(webhook.url)[0](down(1))
    service, store = start(webhook.url)
    assert [incident.id for incident in store.still_open()] == ["one"]
    service(Tick(10))
    (post,) = eventually(lambda: webhook.confirmed)
    assert post.keys() >= {"id", "delivery_id", "event", "kind", "camera", "started_at", "message"}


def test_retries_keep_the_delivery_id_and_the_order(start, webhook):
    webhook.status = 500
    service, store = start(webhook.url)
    service(down(10))
    service(down(20, end_s=19, outcome="rose"))
    eventually(lambda: len(webhook.tries) >= 2)
    assert len({post["delivery_id"] for post in webhook.tries}) == 1
    webhook.status = 200
    eventually(lambda: not store.outbox(), 15)
    assert [post["event"] for post in webhook.confirmed] == ["alert", "resolved"]


def test_a_hanging_webhook_delays_no_other(start, webhook):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        start(f"http://127.0.0.1:{silent.getsockname()[1]}/", webhook.url)[0](down(10))
        assert eventually(lambda: webhook.confirmed, 3)


def test_an_unsent_alert_goes_to_the_corrected_address_at_start_up(start, webhook, tmp_path):
    service, _ = start(f"http://127.0.0.1:{free_port()}/typo-secret")
    service(down(10))
    service.stop()
    start(webhook.url)
    assert eventually(lambda: webhook.confirmed)[0]["event"] == "alert"
    assert not any(b"-secret" in file.read_bytes() for file in tmp_path.iterdir())


def test_the_alert_goes_out_while_the_database_cannot_be_written(start, webhook, tmp_path):
    service, store = start(webhook.url)
    blocker = sqlite3.connect(tmp_path / "alerts.db")
    blocker.execute("BEGIN EXCLUSIVE")
    service(down(10))
    assert eventually(lambda: webhook.confirmed) and not service.storing
    blocker.close()
    service(Tick(20))
    assert service.storing and store.get("one").alert_s == 10
    eventually(lambda: not store.outbox())


def test_pages_hold_each_incident_once(start):
    service, store = start()
    for number in range(5):
        service(down(1, start_s=number // 2, name=str(number)))
    first = store.newest(3)
    assert [each.id for each in first + store.newest(3, first[-1])] == list("43210")


@pytest.mark.parametrize("url", ["ntfy://topic", "example.org/hook", "http://", "http://host:port/"])
def test_an_address_that_could_never_work_is_refused(start, url):
    with pytest.raises(AfootError, match="notify"):
        start(url)
