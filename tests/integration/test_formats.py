"""One fall is the same incident however it was recorded, and whatever its time stamps do."""

import socket
import struct
import threading
from itertools import islice, pairwise

import av
import pytest

from afoot_capture.cameras import LiveCamera
from afoot_capture.recordings import Video
from support.video import ffmpeg

WRAP_S = 2**33 / 90_000  # of MPEG-TS
QUICK = "-preset", "ultrafast"
RECIPES = {
    "phone.MOV": ["-vf", "transpose=1", *QUICK],
    "uneven.mkv": ["-vf", "select='between(t,2,4)+not(mod(n,4))'", "-fps_mode", "vfr", *QUICK],
    "offset.ts": ["-output_ts_offset", 5000, *QUICK],
    "wrapping.ts": ["-output_ts_offset", WRAP_S - 8, *QUICK],
    "ten bits.mp4": ["-c:v", "libx265", "-pix_fmt", "yuv420p10le", "-x265-params", "log-level=none:pools=none", *QUICK],
    "odd size.avi": ["-vf", "scale=323:241", "-c:v", "mjpeg", "-q:v", 4],
    "reordered.avi": ["-c:v", "libx264", "-bf", 3, "-preset", "superfast"],
    "cut off.mkv": ["-vf", "tpad=stop_mode=clone:stop_duration=10", "-g", 25, *QUICK],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (path := tmp_path_factory.mktemp("formats") / "Vidéos de Zoë 100%").mkdir()
    return path


@pytest.fixture(scope="module")
def fall(clips, folder):
    ffmpeg("-i", clips / "le2i-01.mp4", "-vf", "tpad=stop_mode=clone:stop_duration=8", *QUICK, folder / "chute.mp4")
    return folder / "chute.mp4"


@pytest.fixture(scope="module")
def incident(analyzer, fall):
    (incident,) = next(analyzer(fall)).incidents
    assert incident.fell and incident.alert_s
    return incident


def spliced(source, path, *parts):
    """Each part is where it starts and ends in the source, and its first time stamp."""
    with path.open("wb") as whole:
        for start_s, end_s, stamp_s in parts:
            part = path.with_stem("part")
            ffmpeg("-ss", start_s, "-to", end_s, "-i", source, "-output_ts_offset", stamp_s, *QUICK, part)
            whole.write(part.read_bytes())
    return path


def assert_same(analysis, incident, truncated=False):
    (found,) = analysis.incidents
    assert (found.kind, found.fell, found.end_s, analysis.truncated) == (incident.kind, True, None, truncated)
    assert (found.start_s, found.alert_s) == pytest.approx((incident.start_s, incident.alert_s), abs=0.5)


@pytest.mark.parametrize("name", RECIPES)
def test_any_format_gives_the_same_incident(analyzer, fall, folder, incident, name):
    ffmpeg("-i", fall, *RECIPES[name], path := folder / name)
    if name == "phone.MOV":
        with av.open(path.rename(path.with_stem("turned"))) as source, av.open(path, "w") as phone:
            (stream := phone.add_stream_from_template(source.streams.video[0])).set_display_rotation(90)
            for packet in (each for each in source.demux() if each.size):
                packet.stream = stream
                phone.mux(packet)
    if cut := name == "cut off.mkv":
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    analysis = next(analyzer(path))
    assert_same(analysis, incident, cut)
    assert cut or analysis.duration_s == pytest.approx(14.3, abs=0.3)


def test_stamps_that_jump_ahead_and_then_begin_again_neither_hurry_nor_lose_the_alert(analyzer, fall, folder, incident):
    analysis = next(analyzer(spliced(fall, folder / "spliced.ts", (0, 5, 100), (5, 9, 7000), (9, 15, 0))))
    assert_same(analysis, incident)
    assert analysis.duration_s == pytest.approx(14.3, abs=0.3)


def test_a_jump_does_not_make_a_whole_file_seem_cut_off(fall, folder):
    video = Video(spliced(fall, folder / "jump.ts", (0, 1, 0), (1, 2, 7000)))
    assert max(picture.t_s for picture in video) < 2 and not video.truncated


def test_a_pause_in_a_format_whose_stamps_cannot_jump_is_time_that_passed_once(fall, folder):
    ffmpeg("-i", fall, "-vf", "trim=0:1,setpts='PTS+gte(N,24)*60/TB'", "-fps_mode", "vfr", *QUICK, folder / "pause.mkv")
    video = Video(folder / "pause.mkv")
    assert max(picture.t_s for picture in video) == pytest.approx(60.96) and video.duration_s == pytest.approx(61)


def serve_rtsp(listener, packets, stamps):
    """The least that a camera does: H.264 over the RTSP connection, with these RTP time stamps."""
    description = "v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
    extras = {
        "DESCRIBE": f"Content-Length: {len(description)}\r\n\r\n{description}",
        "SETUP": "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
    }
    with listener.accept()[0] as client, client.makefile() as requests:
        verb = ""
        while verb != "PLAY":
            lines = list(iter(lambda: requests.readline().strip(), ""))
            verb, number = lines[0].split()[0], next(line for line in lines if line.startswith("CSeq"))
            client.sendall(f"RTSP/1.0 200 OK\r\n{number}\r\n".encode() + extras.get(verb, "\r\n").encode())
        units = [
            (stamp, unit.rstrip(b"\0"))
            for packet, stamp in zip(packets, stamps, strict=False)
            for unit in packet.split(b"\0\0\1")[1:]
        ]
        for number, (stamp, unit) in enumerate(units, 2**16 - 20):  # the sequence numbers wrap too
            header = struct.pack(">cBHBBHII", b"$", 0, 12 + len(unit), 0x80, 96, number % 2**16, stamp % 2**32, 1)
            client.sendall(header + unit)
        requests.readline()


@pytest.mark.parametrize(
    ("first", "jump"),
    [(2**32 - 30 * 3600, 0), (5, 90_000 * 3600), (2**30, -(2**30))],
    ids=["wrap", "jump ahead", "begin again"],
)
def test_a_cameras_frames_all_come_and_keep_to_the_clock_whatever_its_rtp_stamps_do(fall, folder, first, jump):
    ffmpeg("-i", fall, "-t", 3, "-threads", 1, *QUICK, folder / "stream.h264")
    with av.open(folder / "stream.h264") as video:
        packets = [bytes(packet) for packet in video.demux() if packet.size]
    stamps = [first + 3600 * index + jump * (index >= 30) for index in range(len(packets))]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve_rtsp, args=[listener, packets, stamps], daemon=True).start()
        times_s = []
        camera = LiveCamera(f"rtsp://127.0.0.1:{listener.getsockname()[1]}/", 0, lambda: 1000 + len(times_s) / 25)
        for picture in islice(camera, len(packets) - 2):
            times_s.append(picture.t_s)
    assert times_s == pytest.approx([1000 + index / 25 for index in range(len(packets) - 2)], abs=0.11)
    assert all(earlier < later for earlier, later in pairwise(times_s))
