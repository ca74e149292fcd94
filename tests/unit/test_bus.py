import threading

from afoot_gateway.core import GatewayCore
from afoot_proto.incidents import Tick
from afoot_proto.observations import CameraHealth, PersonPosture, Postures
from afoot_runtime.bus import Bus, Service


def test_slow_work_skips_to_each_cameras_newest_frame_and_survives_a_failure():
    handled, busy, release = [], threading.Event(), threading.Event()

    def handle(message):
        busy.set()
        release.wait()
        handled.append(message)
        return [1 / message[1]]

    service = Service("slow", Bus(), handle)
    service.start()
    service.put(("hall", 0), key="hall")
    busy.wait()
    for frame in range(1, 1000):
        service.put(("hall", frame), key="hall")
        service.put(("den", frame), key="den")
    release.set()
    service.stop()
    assert handled == [("hall", 0), ("hall", 999), ("den", 999)]


def test_state_is_announced_on_change_only_and_says_when_it_is_stale():
    core, lying = GatewayCore(["hall"]), (PersonPosture(1, "lying", 101, (0, 0, 1, 1)),)
    core(CameraHealth("hall", 100, True))
    state, lying_down = core(Postures("hall", 101, lying, ()))
    assert state.cameras[0].online and lying_down.since == "1970-01-01T00:01:41.000Z"
    assert core(Postures("hall", 102, lying, ())) == []
    (stale,) = core(Tick(120))
    assert not stale.cameras[0].online
