"""The expected-activity check and the walk test. A call lasts until Afoot has the result."""

from __future__ import annotations

import math
import time
from typing import Any, Callable

import rospy
from std_msgs.msg import String
from std_srvs.srv import Empty, EmptyResponse

import afoot_ros.msg as msg
import afoot_ros.srv as srv
from afoot_ros.api import Api, ApiError

POLL_S = 0.25
CHECK_S = 45.0  # Afoot looks for 30 s
OPEN_CHECKS = 100  # as many as Afoot runs at once, so that ours is among the newest
STORED_S = 10.0  # from the last news of a test until its result must be listed
NO_TRIAL: dict[str, Any] = {"complete": False, "phases": [], "note": "nobody was seen to take the test"}


class Services:
    def __init__(self, api: Api, camera: str | None) -> None:
        self._api, self._camera = api, camera
        self._phase = rospy.Publisher("~walk_phase", String, queue_size=8)
        _offer("~check_activity", srv.CheckActivity, self._check_activity)
        _offer("~walk_test", srv.WalkTest, self._walk_test)
        _offer("~stop_walk_test", Empty, self._stop_walk_test)

    def _check_activity(self, request: Any) -> Any:
        body = {"activity": request.activity, "camera": request.camera or None, "ask": request.ask}
        name, until_s = self._api.call("POST", "/api/checks", body)["id"], time.monotonic() + CHECK_S
        while not (check := _named(name, self._api.call("GET", f"/api/checks?limit={OPEN_CHECKS}")["checks"])):
            _wait(until_s)
        return srv.CheckActivityResponse(
            check["verdict"], check["camera"] or "", check["looks"], check["instead"] or ""
        )

    def _walk_test(self, request: Any) -> Any:
        body = {"test": "tug", "camera": request.camera or self._camera or self._only_camera()}
        name, until_s = self._api.call("POST", "/api/tests/live", body)["id"], time.monotonic() + STORED_S
        while True:
            running = self._api.call("GET", "/api/tests/live")["running"]
            if running and running["id"] == name:
                self._phase.publish(running["phase"])
                until_s = time.monotonic() + STORED_S
            elif result := _named(name, self._api.call("GET", "/api/tests")):
                break
            _wait(until_s)
        trial = ([each for each in result["trials"] if each["complete"]] or result["trials"] or [NO_TRIAL])[-1]
        return srv.WalkTestResponse(
            complete=trial["complete"],
            total_s=trial["total_s"] if trial["complete"] else math.nan,
            phases=[msg.Phase(each["phase"], each["start_s"], each["end_s"]) for each in trial["phases"]],
            note=trial["note"] or "",
            id=name,
        )

    def _stop_walk_test(self, request: Any) -> Any:
        self._api.call("DELETE", "/api/tests/live")
        return EmptyResponse()

    def _only_camera(self) -> str:
        names = [camera["name"] for camera in self._api.call("GET", "/api/state")["cameras"]]
        if len(names) != 1:
            raise ApiError(f"name a camera; Afoot has {', '.join(names) or 'none'}")
        return names[0]


def _offer(name: str, kind: Any, handle: Callable[[Any], Any]) -> None:
    """A call that has no result fails, so that no default value can pass for one."""

    def answer(request: Any) -> Any:
        try:
            return handle(request)
        except ApiError as error:
            raise rospy.ServiceException(str(error)) from None

    rospy.Service(name, kind, answer)


def _named(name: str, results: list[dict[str, Any]]) -> dict[str, Any] | None:
    return next((result for result in results if result["id"] == name), None)


def _wait(until_s: float) -> None:
    if time.monotonic() > until_s:
        raise ApiError("Afoot gave no result; a part of it may have restarted")
    time.sleep(POLL_S)
