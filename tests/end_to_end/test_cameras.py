"""Network cameras, against a real RTSP server."""

import hashlib
import socket
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.rtsp import rtsp_server
from support.servers import Watch, eventually, free_port
from support.video import ffmpeg

PASSWORD = "p@ss-w#rd%41"  # mediamtx cannot take a colon, so the HTTP camera tests that


@pytest.fixture
def port(processes, tmp_path):
    """mediamtx, which lets anyone publish and only `family` read."""
    hashed = b64encode(hashlib.sha256(PASSWORD.encode()).digest()).decode()
    users = [
        {"user": "any", "permissions": [{"action": "publish"}]},
        {"user": "family", "pass": f"sha256:{hashed}", "permissions": [{"action": "read"}]},
    ]
    return rtsp_server(processes, tmp_path, authInternalUsers=users)


def stream(processes, clip, *output, filters="null"):
    padded = f"tpad=start_mode=clone:start_duration=7:stop_mode=clone:stop_duration=60,{filters},realtime"
    processes.append(subprocess.Popen(["ffmpeg", "-v", "fatal", "-nostdin", "-i", clip, "-vf", padded, *output]))
    return processes[-1]


def publish(processes, clip, port, **options):
    h264 = ["-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency", "-g", "12"]
    return stream(
        processes, clip, *h264, "-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://127.0.0.1:{port}/a", **options
    )


def test_scenarios_19_and_20_a_silent_camera_is_retried_while_one_with_an_odd_password_alerts(
    clips, processes, port, webhook, tmp_path
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        accepted = []
        threading.Thread(target=lambda: [accepted.append(silent.accept()) for _ in range(2)], daemon=True).start()
        cameras = {
            "silent": {"source": f"rtsp://127.0.0.1:{silent.getsockname()[1]}/a"},
            "hall": {"source": f"rtsp://family:{PASSWORD}@127.0.0.1:{port}/a"},
            "wrong": {"source": f"rtsp://family:guess-w#rd@127.0.0.1:{port}/a"},
        }
        watch = Watch(processes, tmp_path, "--notify", webhook.url, settings={"cameras": cameras})
        publish(processes, clips / "le2i-01.mp4", port)
        assert eventually(lambda: webhook.confirmed, 45)[0]["camera"] == "hall"
        eventually(lambda: len(accepted) == 2)
    assert watch.postures("hall") == ["lying"] and not watch.camera("silent")["online"]
    assert "sends nothing" in watch.log and "password" in watch.camera("wrong")["problem"]
    shown = watch.log + watch.api.get("/api/state").text + watch.api.get("/metrics").text
    assert "w#rd" not in shown and "w%23rd" not in shown


def test_scenario_22_a_camera_comes_back_at_another_resolution(clips, processes, port, webhook, tmp_path):
    camera = publish(processes, clips / "le2i-01.mp4", port, filters="trim=end_frame=1,loop=-1:1,setpts=N/25/TB")
    watch = Watch(processes, tmp_path, f"rtsp://family:{PASSWORD}@127.0.0.1:{port}/a", "--notify", webhook.url)
    eventually(lambda: watch.camera()["online"])
    camera.kill()
    eventually(lambda: not watch.camera()["online"])
    publish(processes, clips / "le2i-01.mp4", port, filters="scale=640:360")
    assert eventually(lambda: webhook.confirmed, 45)[0]["event"] == "alert"


def test_scenario_20_a_colon_in_the_password(clips, processes, tmp_path):
    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = self.headers["Authorization"] == f"Basic {b64encode(b'family:a:b@c#d%').decode()}"
            self.send_response(200 if allowed else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            self.wfile.write((tmp_path / "a.ts").read_bytes() * allowed)

    ffmpeg("-i", clips / "le2i-01.mp4", tmp_path / "a.ts")
    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as camera:
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        watch = Watch(processes, tmp_path, f"http://family:a:b@c#d%@127.0.0.1:{camera.server_port}/a")
        eventually(lambda: watch.camera()["updated_at"])
        camera.shutdown()
    assert "c#d" not in watch.log


def test_an_http_camera(clips, processes, webhook, tmp_path):
    url = f"http://127.0.0.1:{free_port()}/video"
    stream(processes, clips / "le2i-01.mp4", "-q:v", "4", "-f", "mpjpeg", "-listen", "1", url, filters="fps=8")
    Watch(processes, tmp_path, url, "--notify", webhook.url)
    assert eventually(lambda: webhook.confirmed, 45)[0]["fell"]
