"""A robot's side of the bridge, run by ROS's Python: orders come on standard input, and all it hears goes out as JSON.

An order is `["show", topic, pictures]`, which holds the last picture and stops if there are none, or
`["call", service, request]`. A topic whose name ends in `compressed` carries JPEG; any other, BGR in padded rows.
"""

import json
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

import genpy
import rospy
from afoot_ros import msg, srv
from PIL import Image as Picture
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String
from std_srvs.srv import Empty

FPS = 10
TOPICS = {name.lower(): getattr(msg, name) for name in ("Status", "Postures", "Activities", "Skeletons", "Incidents")}
SERVICES = {"check_activity": srv.CheckActivity, "walk_test": srv.WalkTest, "stop_walk_test": Empty}
printing = threading.Lock()


def plain(value):
    if isinstance(value, genpy.Time):
        return value.to_sec()
    if isinstance(value, rospy.Message):
        return {name: plain(getattr(value, name)) for name in value.__slots__}
    return [plain(each) for each in value] if isinstance(value, (list, tuple)) else value


def tell(message, name):
    with printing:
        print(json.dumps([name, plain(message)]), flush=True)


def picture(path, kind):
    if kind is CompressedImage:
        return CompressedImage(format="bgr8; jpeg compressed bgr8", data=Path(path).read_bytes())
    image = Picture.open(path)
    step = 3 * image.width + 8
    data = image.tobytes("raw", "BGR", step)
    return Image(width=image.width, height=image.height, encoding="bgr8", step=step, data=data)


def film(topic, coming):
    kind = CompressedImage if topic.endswith("compressed") else Image
    publisher, rate = rospy.Publisher(topic, kind, queue_size=1), rospy.Rate(FPS)
    while paths := coming[:]:
        # BBR, where it is the system's default, may pace even a loopback link far below what raw pictures need.
        for link in publisher.impl.connections:
            with suppress(OSError, AttributeError):  # it has just closed
                link.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_CONGESTION, b"reno")
        publisher.publish(picture(paths[0], kind))
        if len(paths) > 1:
            del coming[0]
        rate.sleep()
    publisher.unregister()


def call(name, request):
    try:
        tell(rospy.ServiceProxy(name, SERVICES[name.rpartition("/")[2]])(**request), name)
    except rospy.ServiceException as error:
        tell({"error": str(error)}, name)


def main():
    rospy.init_node("robot", disable_signals=True)
    for node in sys.argv[1:]:
        for name, kind in {**TOPICS, "walk_phase": String}.items():
            rospy.Subscriber(f"{node}/{name}", kind, tell, f"{node}/{name}")
    reels = {}
    for order, name, details in map(json.loads, sys.stdin):
        if order == "show" and reels.get(name):
            reels[name][:] = details
        else:
            reels[name] = details
            threading.Thread(target=film if order == "show" else call, args=(name, details), daemon=True).start()


if __name__ == "__main__":
    main()
