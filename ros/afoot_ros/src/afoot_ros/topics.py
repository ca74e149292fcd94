"""From Afoot's JSON to topics."""

from __future__ import annotations

import time
from datetime import datetime
from typing import Any

import rospy

import afoot_ros.msg as msg

QUEUE = 32  # a message for each of Afoot's cameras may be sent at once


class Topics:
    def __init__(self) -> None:
        self._status = rospy.Publisher("~status", msg.Status, queue_size=1, latch=True)
        self._incidents = rospy.Publisher("~incidents", msg.Incidents, queue_size=QUEUE, latch=True)
        self._postures = rospy.Publisher("~postures", msg.Postures, queue_size=QUEUE)
        self._activities = rospy.Publisher("~activities", msg.Activities, queue_size=QUEUE)
        self._skeletons = rospy.Publisher("~skeletons", msg.Skeletons, queue_size=QUEUE)
        self._last: dict[str, Any] = {"cameras": [], "incidents": [], "services": []}
        self._said = ""

    def state(self, state: dict[str, Any], camera_problem: str | None) -> None:
        """The body of /api/state. Afoot knows only that the bridge's camera is silent, and not why."""
        self._last = state
        status, summary = state["status"], state["summary"]
        if camera_problem and status != msg.Status.ATTENTION:
            status, summary = msg.Status.CANNOT_SEE, camera_problem
        elif status == msg.Status.CANNOT_SEE:
            blind = [f"{each['name']}: {each['problem']}" for each in state["cameras"] if each["problem"]]
            summary = "; ".join(blind) or summary
        self._publish(status, summary, lost=False)

    def unreachable(self, why: str) -> None:
        """Whoever was on the floor stays listed, as stale."""
        self._publish(msg.Status.UNREACHABLE, why, lost=True)

    def figures(self, figures: dict[str, Any]) -> None:
        people = [
            msg.Skeleton(
                person=person["person"],
                seen=bool(person["keypoints"]),
                box=person["box"],
                joints=[msg.Joint(*joint) for joint in person["keypoints"] or ()] or None,
            )
            for person in figures["people"]
        ]
        self._skeletons.publish(_time(figures["at"]), figures["camera"], figures["width"], figures["height"], people)

    def _publish(self, status: str, summary: str, lost: bool) -> None:
        state, now = self._last, rospy.Time.from_sec(time.time())  # Afoot's times are never simulated ones
        if (line := f"{status}: {summary}" if summary else status) != self._said:
            self._said = line
            (rospy.loginfo if status == msg.Status.WELL else rospy.logwarn)(line)
        self._status.publish(now, status, summary)
        self._incidents.publish(now, lost or state["stale"], [_incident(each) for each in state["incidents"]])
        no_activities = any(each["name"] == "activity" and each["stale"] for each in state["services"])
        for camera in state["cameras"]:
            stamp, stale, people = _time(camera["updated_at"]), lost or camera["stale"], camera["people"]
            self._postures.publish(stamp, camera["name"], stale, [_posture(each) for each in people])
            activities = [msg.Activity(each["person"], each["activity"]) for each in people if each["activity"]]
            self._activities.publish(stamp, camera["name"], stale or no_activities, activities)


def _posture(person: dict[str, Any]) -> Any:
    number = getattr(msg.Posture, person["posture"].upper(), msg.Posture.UNKNOWN)
    return msg.Posture(person["person"], person["posture"], number, _time(person["since"]))


def _incident(incident: dict[str, Any]) -> Any:
    return msg.Incident(
        camera=incident["camera"] or "",
        person=-1 if incident["person"] is None else incident["person"],
        **{field: incident[field] for field in ("id", "kind", "fell", "doubtful", "reason")},
        **{field: _time(incident[f"{field}_at"]) for field in ("started", "alerted", "acknowledged")},
    )


def _time(rfc3339: str | None) -> Any:
    return rospy.Time.from_sec(datetime.fromisoformat(rfc3339.replace("Z", "+00:00")).timestamp() if rfc3339 else 0)
