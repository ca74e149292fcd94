"""A real RTSP server on loopback."""

import json
import os
import socket
import subprocess

from support.servers import eventually, free_port


def rtsp_server(processes, folder, **more):
    """Starts mediamtx, and returns its port."""
    port = free_port()
    settings = {"rtspAddress": f"127.0.0.1:{port}", "rtspTransports": ["tcp"], "paths": {"all_others": None}}
    (folder / "mediamtx.yml").write_text(json.dumps(settings | {"logLevel": "error"} | more))
    only_rtsp = {f"MTX_{protocol}": "no" for protocol in ("RTMP", "HLS", "WEBRTC", "SRT", "MOQ")}
    processes.append(subprocess.Popen(["mediamtx", "mediamtx.yml"], cwd=folder, env=os.environ | only_rtsp))
    eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None, 10)
    return port
