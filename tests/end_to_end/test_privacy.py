"""What `afoot watch` and its children write and connect to during a whole incident, as the system sees it."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support.servers import AFOOT, TOKEN, Home, eventually, free_port

OPENING = "open,openat,creat,rename,renameat,renameat2"
WRITING = "write,writev,pwrite64,pwritev,pwritev2"
SENDING = "connect,sendto,sendmsg,sendmmsg"
STORED = re.compile(r"(alerts|deputy|history)\.db(-wal|-shm|-journal)?|(page-settings|rooms|\.\w+\.part)\.json")
# JPEG, PNG, WebP or AVI, MP4, Matroska, an array; and the first two in base 64.
PICTURES = b"\xff\xd8\xff\xe0", b"\x89PNG", b"RIFF", b"ftyp", b"\x1a\x45\xdf\xa3", b"NUMPY", b"/9j/4", b"iVBORw0"


@pytest.fixture
def strace():
    if not (program := shutil.which("strace")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("strace is not installed")
    calls = f"trace={OPENING},{WRITING},{SENDING},execve"
    return [program, "--follow-forks", "--seccomp-bpf", "--decode-fds=path", "--string-limit=0", "-e", calls]


def test_no_picture_is_written_and_only_what_was_named_is_connected_to(strace, camera, webhook, tmp_path):
    home, trace = Home(tmp_path, free_port()), tmp_path / "trace"
    (tmp_path / "afoot.yml").write_text("delays: {fall_s: 2}")
    command = [*strace, "-o", trace, AFOOT, "watch", camera.url, "--notify", webhook.url, "--port", str(home.port)]
    environment = os.environ | {"AFOOT_TOKEN": TOKEN, "PYTHONDONTWRITEBYTECODE": "1"}
    tracer = psutil.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE)
    try:
        name = eventually(lambda: home.state()["status"] == "well" and home.camera()["name"], 120)
        eventually(lambda: home.api.post("/api/setup/snapshot", params={"camera": name}).is_success, 60)
        camera.fall()
        incident = eventually(lambda: webhook.confirmed, 60)[0]["id"]
        home.api.post(f"/api/incidents/{incident}/acknowledge").raise_for_status()
        home.api.get(f"/api/incidents/{incident}/replay").raise_for_status()
        home.api.post(f"/api/incidents/{incident}/resolve").raise_for_status()
        eventually(lambda: ("on_floor", "resolved") in webhook.events())
        tracer.children()[0].terminate()
        log = tracer.communicate(timeout=30)[1]
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in (*tracer.children(recursive=True), tracer):
                process.kill()
    calls, data_dir = trace.read_text(), tmp_path / "afoot-data"
    assert calls.count("execve(") > 1, "the look for furniture, in a child, was not traced"

    ends = set(re.findall(r"sa_family=AF_(?:INET6?|UNIX), ([^}]*)}", calls))
    assert ends == {
        f'sin_port=htons({each.server_port}), sin_addr=inet_addr("127.0.0.1")' for each in (camera, webhook)
    }

    opened = re.findall(r'open\w*\(.*?"([^"]*)", [\w|]*O_(?:WRONLY|RDWR|CREAT)', calls)
    written = re.findall(r"write\w*\(\d+<(/[^>]*)>", calls)
    paths = {tmp_path / each for each in {*opened, *written}} - {data_dir, Path(os.devnull)}
    kept = {path for path in paths if path.parent == data_dir and STORED.fullmatch(path.name)}
    assert data_dir / "history.db-wal" in kept and paths == kept

    contents = [log, *(file.read_bytes() for file in data_dir.iterdir())]
    assert not [mark for mark in PICTURES for content in contents if mark in content]
    assert sum(map(len, contents)) < camera.clip[0].nbytes  # so no raw frame either
