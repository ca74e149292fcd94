"""Files that are made to exhaust a reader are refused at a stated limit, under a cap on memory and CPU time."""

import json
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest

from afoot_capture.recordings import Still

SIDE_PX = 30_000  # within what OpenCV would decode, into 2.7 GB
MAX_MB, MAX_CPU_S = 400, 30
READER = f"""
import json, resource, sys
from pathlib import Path
from afoot_capture.inputs import open_input
from afoot_runtime.errors import AfootError
from afoot_runtime.settings_file import load_settings

resource.setrlimit(resource.RLIMIT_CPU, ({MAX_CPU_S}, {MAX_CPU_S}))
refusals = {{}}
for path in Path(sys.argv[1]).iterdir():
    try:
        load_settings(path) if path.suffix == ".yml" else [list(each) for each in open_input(path)]
    except AfootError as error:
        refusals[path.name] = str(error)
peak_kb = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(json.dumps([refusals, int(peak_kb) / 1000]))
"""


def small(suffix):
    return cv2.imencode(suffix, np.zeros((16, 24, 3), np.uint8))[1].tobytes()


def png():
    """Whole and valid, at a bit for each pixel."""
    header, rows = struct.pack(">IIBBBBB", SIDE_PX, SIDE_PX, 1, 0, 0, 0, 0), bytes((SIDE_PX // 8 + 1) * SIDE_PX)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND"
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def jpeg(side_px=SIDE_PX):
    return small(".jpg").replace(struct.pack(">BHH", 8, 16, 24), struct.pack(">BHH", 8, side_px, side_px))


def tiff():
    tags = {256: SIDE_PX, 257: SIDE_PX, 258: 8, 259: 32773, 262: 1, 273: 8, 277: 1, 278: SIDE_PX, 279: 2}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IBBH", 10, 0x81, 0, len(tags)) + entries + bytes(4)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_huge_pictures_deep_nesting_and_alias_bombs(tmp_path):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    pixels = "at most 67108864 pixels"
    files = {
        "huge.png": (png(), pixels),
        "huge.jpg": (jpeg(), pixels),
        "huge.tif": (tiff(), pixels),
        "just over.jpg": (jpeg(8200), pixels),
        "with a preview after it.jpg": (jpeg(15_000) + small(".jpg"), pixels),
        "huge.mjpeg": (jpeg(16_000) * 3, pixels),
        "deep.jsonl": (b'{"people":' + b"[" * 200_000, "recursion limit"),
        "long.jsonl": (b'{"source":"' + b"x" * 5_000_000, "longer than 262144 bytes"),
        "bomb.yml": (bomb.encode(), "aliases"),
        "deep.yml": (b"- " * 30_000, "over 12 deep"),
        "long.yml": (b"#" * 5_000_000, "at most 64000 bytes"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    refusals, peak_mb = json.loads(subprocess.check_output([sys.executable, "-c", READER, tmp_path]))
    assert [name for name, (_, limit) in files.items() if limit not in refusals.get(name, "")] == []
    assert peak_mb < MAX_MB


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".bmp", ".webp"])
def test_a_small_picture_of_each_kind_still_opens(tmp_path, suffix):
    (path := tmp_path / f"100%d{suffix}").write_bytes(small(suffix))
    assert [(each.pixels.width, each.pixels.height) for each in Still(path)] == [(24, 16)]
