"""Midnight and the changes of the clocks neither raise nor lose an alert."""

from dataclasses import replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from afoot_activity.checks import Checks
from afoot_gateway.history import day_bounds
from afoot_proto.commands import Command
from afoot_proto.home import Camera
from afoot_proto.incidents import Tick
from afoot_proto.observations import PersonPosture, Postures
from afoot_runtime.settings import Expected, NoMovement, Settings
from support.figures import FALL, down, filmed
from support.household import Household
from support.servers import eventually

# The home's zone, the moment, and how long the day that follows the evening before it is, in hours.
TURNS = {
    "new year": ("Europe/Berlin", "2027-12-31T23:00Z", 24),
    "spring": ("Europe/Berlin", "2027-03-28T01:00Z", 23),
    "autumn": ("Europe/Berlin", "2027-10-31T01:00Z", 25),
    "midnight is skipped": ("America/Havana", "2027-03-14T05:00Z", 23),
    "midnight comes twice": ("America/Havana", "2027-11-07T05:00Z", 25),
}


@pytest.fixture(params=TURNS)
def turn(request, tmp_path):
    zone, moment, hours = TURNS[request.param]
    settings = Settings({"room": Camera("")}, time_zone=zone, data_dir=tmp_path)
    return settings, int(datetime.fromisoformat(moment).timestamp()), hours


def local(t_s, settings):
    return datetime.fromtimestamp(t_s, settings.zone)


def alerts_of(home):
    """It fills with each alert's kind and time."""
    found = {}
    home.on_incident = lambda each: found.update({each.id: (each.kind, each.alert_s)} if each.alert_s else {})
    return found.values()


def test_a_fall_across_it_is_told_once_and_on_time_and_its_seconds_go_to_the_right_days(turn, webhook):
    settings, turn_s, hours = turn
    with Household(replace(settings, notify=(webhook.url,)), turn_s - 8) as home:
        alerts = alerts_of(home)
        for scene in filmed(FALL, seconds=20):
            home.beat(t_s := turn_s - 8 + scene.t_s)
            home.send(replace(scene, t_s=t_s))
        (post,) = eventually(lambda: webhook.confirmed)
        home.gateway.save_diary()
        lying_s = {each.day: each.lying_s for each in home.gateway.history.days()}
    assert list(alerts) == [("on_floor", pytest.approx(turn_s + 5, abs=0.6))]
    assert f"fell at {local(turn_s - 5, settings):%H:%M}" in post["message"] and "for 10 s" in post["message"]
    before, after = (local(t_s, settings).date() for t_s in (turn_s - 1, turn_s))
    assert sum(lying_s.values()) == pytest.approx(17, abs=1)
    assert lying_s[str(after)] == pytest.approx(17 if before == after else 12, abs=1)
    start_s, end_s = day_bounds(after, settings.zone)
    assert start_s <= turn_s and end_s - start_s == 3600 * hours


def test_a_snooze_across_it_lasts_its_own_length(turn):
    settings, turn_s, _ = turn
    with Household(settings, start_s := turn_s - 300, ["alerts"]) as home:
        alerts = alerts_of(home)
        home.send(Command("snooze", "snooze", start_s, seconds=600))
        for t_s in range(start_s, start_s + 700, 4):
            home.beat(t_s)
            home.send(down(t_s, start_s))
    assert list(alerts) == [("on_floor", start_s + 600)]


@pytest.mark.parametrize(("name", "ahead_s"), [("spring", 0), ("autumn", 0), ("new year", 3 * 3600)])
def test_a_night_counts_for_nothing_however_long_it_is_and_after_the_clock_was_set_back(tmp_path, name, ahead_s):
    zone, moment, _ = TURNS[name]
    rule = NoMovement(0.5, day_starts=time(4), day_ends=time(23, 45))
    settings = Settings({"room": Camera("")}, time_zone=zone, data_dir=tmp_path, no_movement=rule)
    day = local(datetime.fromisoformat(moment).timestamp(), settings).date()
    start_s = int(day_bounds(day, settings.zone)[0]) - 1800 + ahead_s
    with Household(settings, start_s, ["alerts"]) as home:
        alerts, home.clock.ahead_s = alerts_of(home), ahead_s
        for t_s in range(start_s, start_s + 6 * 3600, 4):
            home.beat(t_s)
            home.send(Postures("room", t_s, (PersonPosture(1, "lying", start_s, (0, 0, 1, 1)),), ()))
    ((kind, alert_s),) = alerts
    assert kind == "no_movement" and f"{local(alert_s - ahead_s + 30, settings):%H:%M}" == "04:15"


@pytest.mark.parametrize(
    ("zone", "day"),
    [("America/Havana", (2027, 3, 13)), ("America/Havana", (2027, 11, 6)), ("America/Nuuk", (2027, 3, 27))],
)
def test_a_daily_check_at_a_time_that_is_skipped_or_comes_twice_is_made_once(zone, day):
    checks = Checks(
        ["walking"], [Expected("walking", at) for at in (time(23, 30), time(0), time(0, 30))], ZoneInfo(zone)
    )
    noon_s = int(datetime(*day, 12, tzinfo=checks.zone).timestamp())
    made = [result.id for t_s in range(noon_s, noon_s + 20 * 3600, 20) for result in checks(Tick(t_s))]
    assert len(made) == len(set(made)) == 3


def test_a_daily_check_follows_the_systems_clock_after_that_was_set_back():
    checks = Checks(["walking"], [Expected("walking", time(9))], ZoneInfo("UTC"))
    (result,) = [result for t_s in range(0, 86400, 20) for result in checks(Tick(t_s), ahead_s=3600)]
    assert result.start_s == 10 * 3600
