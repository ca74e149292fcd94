"""An empty, still 720p room under `afoot watch`, beside a process that only decodes the same RTSP stream."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from harness import DATA, stopping
from support.rtsp import rtsp_server
from support.servers import Watch, eventually

WARM_UP_S, SECONDS = 25, 40
# Noise that reaches the encoder, and frames between key frames.
ROOMS = {"no noise": (0, 250), "a little noise": (4, 50), "much noise": (10, 50)}
DECODE = """
import av, sys
stream = av.open(sys.argv[1], container_options={"rtsp_transport": "tcp"}).streams.video[0]
stream.codec_context.thread_count = 1
for frame in stream.container.decode(stream): pass
"""


def main() -> None:
    for title, (noise, between) in ROOMS.items():
        with tempfile.TemporaryDirectory() as name, stopping() as processes:
            clip, source = (folder := Path(name)) / "room.mp4", DATA / "clips" / "misc-people-come-and-go.mp4"
            scene = f"scale=1280:720,trim=end_frame=1,loop=-1:1,setpts=N/25/TB,noise=alls={noise}:allf=t"
            options = f"-vf {scene} -r 25 -t 20 -g {between} -bf 0 -preset veryfast".split()
            subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, clip], check=True)
            url = f"rtsp://127.0.0.1:{rtsp_server(processes, folder)}/room"
            publish = f"-v error -nostdin -re -stream_loop -1 -i {clip} -c copy -f rtsp -rtsp_transport tcp {url}"
            processes.append(subprocess.Popen(["ffmpeg", *publish.split()]))
            watch = Watch(processes, folder, url)
            eventually(lambda watch=watch: watch.camera()["online"])
            processes.append(subprocess.Popen([sys.executable, "-c", DECODE, url]))
            time.sleep(WARM_UP_S)
            both = [psutil.Process(each.pid) for each in processes[-2:]]
            before = [_cpu_s(each) for each in both]
            time.sleep(SECONDS)
            ours, decoding = ((_cpu_s(each) - then) / SECONDS for each, then in zip(both, before, strict=True))
            print(
                f"{title}, {8 * clip.stat().st_size / 20e3:.0f} kbit/s: {ours:.2%} of a core, decoding {decoding:.2%}, "
                f"ratio {ours / decoding:.2f}; {both[0].memory_info().rss / 2**20:.0f} MiB",
                flush=True,
            )


def _cpu_s(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:4])


if __name__ == "__main__":
    main()
