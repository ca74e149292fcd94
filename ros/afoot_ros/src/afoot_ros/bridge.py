"""The bridge node: it follows Afoot, and outlives its restarts."""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress

import rospy

from afoot_ros.api import Api, ApiError, UnreachableError
from afoot_ros.camera import TopicCamera
from afoot_ros.services import Services
from afoot_ros.topics import Topics

PERIOD_S = 0.5  # the published robot's rate
RETRY_S = 1.0


def main() -> None:
    rospy.init_node("afoot")
    if os.environ.get("AFOOT_TOKEN"):
        rospy.logwarn("roslaunch copies AFOOT_TOKEN into its log. Use token_file, or start with `afoot ros`")
    try:
        api = Api(
            rospy.get_param("~url", "http://127.0.0.1:8420"),
            rospy.get_param("~token_file", ""),
            rospy.get_param("~data_dir", "~/afoot-data"),
        )
        camera = _camera()
    except (ValueError, OverflowError, OSError) as error:
        rospy.logfatal("Cannot start with this url, camera_host and camera_port: %s", error)
        sys.exit(2)
    topics, changed = Topics(), threading.Event()
    Services(api, camera.name if camera else None)
    threading.Thread(target=_follow_events, args=(api, topics, changed), daemon=True).start()
    with suppress(rospy.ROSInterruptException):
        _follow_state(api, topics, changed, camera)


def _camera() -> TopicCamera | None:
    if not (topic := rospy.get_param("~image", "")):
        return None
    return TopicCamera(
        topic,
        name=rospy.get_param("~camera", "robot").strip(),
        host=rospy.get_param("~camera_host", "127.0.0.1"),
        port=rospy.get_param("~camera_port", 0),
        rotate=rospy.get_param("~rotate", 0),
        goes_dark=rospy.get_param("~goes_dark", False),
    )


def _follow_state(api: Api, topics: Topics, changed: threading.Event, camera: TopicCamera | None) -> None:
    """By asking: in the event stream, an Afoot that hangs looks like a quiet home."""
    registered = False
    while not rospy.is_shutdown():
        changed.clear()
        try:
            state, refusal = api.call("GET", "/api/state"), None
            if camera and not (registered and any(each["name"] == camera.name for each in state["cameras"])):
                refusal = _register(camera, api)
                registered = not refusal
                state = api.call("GET", "/api/state")
            topics.state(state, refusal or (camera.problem if camera else None))
        except ApiError as error:
            registered = False  # it may come back with other settings
            topics.unreachable(str(error))
        changed.wait(PERIOD_S)


def _register(camera: TopicCamera, api: Api) -> str | None:
    """Why Afoot will not take it, if so. Its other cameras are still published."""
    try:
        camera.register(api)
    except UnreachableError:
        raise
    except ApiError as error:
        return f"the camera {camera.name} was not added: {error}"
    return None


def _follow_events(api: Api, topics: Topics, changed: threading.Event) -> None:
    while not rospy.is_shutdown():
        with suppress(ApiError, rospy.ROSException):  # the status tells of an Afoot that is gone
            for name, body in api.events():
                if name == "figures":
                    topics.figures(body)
                else:
                    changed.set()
        changed.set()
        time.sleep(RETRY_S)
