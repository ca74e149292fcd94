"""Scenario 30: the download fails or is cut off."""

import os
import shutil
import socket
import subprocess
import sys
import threading

import pytest

from afoot.networks import ready_networks
from afoot_keypoints.models.catalogue import DETECTOR, LANDMARKS
from afoot_keypoints.models.fetch import WHEEL
from support.servers import afoot


@pytest.fixture
def cutting_server():
    """Promises a megabyte to every request, and hangs up after a kilobyte."""

    def serve():
        while True:
            try:
                with listener.accept()[0] as client:
                    client.recv(4096)
                    client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n" + bytes(1000))
            except OSError:
                return

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_failed_download_leaves_nothing_and_says_how_to_install_by_hand(clips, tmp_path, cutting_server):
    offline = {"PIP_INDEX_URL": cutting_server, "PIP_EXTRA_INDEX_URL": cutting_server, "PIP_FIND_LINKS": str(tmp_path)}
    run = afoot("analyze", clips / "le2i-01.mp4", AFOOT_MODELS=str(tmp_path), PIP_CONFIG_FILE=os.devnull, **offline)
    assert run.returncode == 2 and "afoot models import" in run.stderr and "Traceback" not in run.stderr
    assert list(tmp_path.iterdir()) == []


def test_without_the_furniture_model_pull_fails_and_falls_are_still_found(clips, tmp_path, cutting_server):
    ready_networks()
    for model in (DETECTOR, LANDMARKS):
        for file in model.path.parent.glob(f"{model.name}.*"):
            shutil.copy(file, tmp_path)
    environment = {"AFOOT_MODELS": str(tmp_path), "HF_ENDPOINT": cutting_server}
    pull = afoot("models", "pull", **environment)
    assert pull.returncode == 2 and "cut off" in pull.stderr and len(list(tmp_path.iterdir())) == 4
    run = afoot("analyze", clips / "le2i-01.mp4", **environment)
    assert run.returncode == 0 and "fell" in run.stdout and "a nap" in run.stderr


def test_installing_by_hand_checks_the_hash(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", *WHEEL.split(), "-d", tmp_path], check=True)
    (wheel,), folder = tmp_path.glob("*.whl"), tmp_path / "models"
    (tmp_path / "half.whl").write_bytes(wheel.read_bytes()[:9_000_000])
    half = afoot("models", "import", tmp_path / "half.whl", AFOOT_MODELS=str(folder))
    assert half.returncode == 2 and "cut off" in half.stderr and not folder.exists()
    assert afoot("models", "import", wheel, AFOOT_MODELS=str(folder)).stdout.count("installed") == 2
    (folder / DETECTOR.path.name).write_bytes(b"damaged")
    assert "damaged" in afoot("models", "list", AFOOT_MODELS=str(folder)).stdout
