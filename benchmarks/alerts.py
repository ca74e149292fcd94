"""Alerts in an hour of clips in which nobody ends on the floor, joined with hard cuts."""

import json
import random
import subprocess
import tempfile
from pathlib import Path

from afoot_training.labels import read_labels
from harness import AFOOT, DATA, measure

HOUR_S = 3600


def main() -> None:
    clips = [clip for clip in read_labels(DATA / "clips") if clip.ends in ("safe", "furniture")]
    with tempfile.TemporaryDirectory() as name:
        folder, alike = Path(name), ["-vf", "scale=480:360,setsar=1,fps=15", "-an", "-preset", "veryfast"]
        for clip in clips:
            subprocess.run(["ffmpeg", "-v", "error", "-i", clip.path, *alike, folder / clip.name], check=True)
        order = []
        for turn in range(HOUR_S // 300):  # room by room, then shuffled
            order += random.Random(turn).sample(clips, len(clips)) if turn % 2 else clips
        (folder / "list").write_text("".join(f"file {clip.name}\n" for clip in order))
        join = ["-f", "concat", "-i", str(folder / "list"), "-t", str(HOUR_S), "-c", "copy", str(folder / "hour.mp4")]
        subprocess.run(["ffmpeg", "-v", "error", *join], check=True)
        result = json.loads(measure([AFOOT, "analyze", "--json", folder / "hour.mp4"]).output)
    alerts = [incident["reason"] for incident in result["incidents"] if incident["alert_s"] is not None]
    print(f"{len(alerts)} alerts in {result['duration_s'] / 60:.0f} minutes", *alerts, sep="\n")


if __name__ == "__main__":
    main()
