"""MediaPipe Pose (full model), as its documentation uses it. It runs in an environment of its own.

peer.py videos|ten-a-second|pictures FILE...  prints one JSON line for each file. For a video, that line has the
incidents of the usual rule (the trunk is nearer level than upright), in the form of `afoot analyze --json`.
peer.py live FILE RATE START SECONDS  prints each frame's delay.
"""

import json
import sys
import time
from typing import Any

import cv2
import mediapipe as mp

COCO = [0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]
DELAY_S = 10


def picture(path: str, pose: Any) -> dict[str, Any]:
    image: Any = cv2.imread(path)
    found = pose.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).pose_landmarks
    rows, columns = image.shape[:2]
    people = [[(found.landmark[i].x * columns, found.landmark[i].y * rows) for i in COCO]] if found else []
    return {"source": path, "people": people}


def video(path: str, step_s: float) -> dict[str, Any]:
    """A lost skeleton keeps its last verdict, which is the kinder reading of the rule."""
    capture, frames, looks = cv2.VideoCapture(path), 0, 0
    incidents: list[dict[str, Any]] = []
    with mp.solutions.pose.Pose(model_complexity=1) as pose:
        while capture.grab():
            t_s, frames = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, frames + 1
            if t_s < looks * step_s - 1e-6:
                continue
            looks, read = looks + 1, capture.retrieve()
            current = incidents[-1] if incidents and incidents[-1]["end_s"] is None else None
            if found := pose.process(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB)).pose_landmarks:
                a, b, c, d = (found.landmark[i] for i in (11, 12, 23, 24))
                level = abs(a.x + b.x - c.x - d.x) * read[1].shape[1] > (c.y + d.y - a.y - b.y) * read[1].shape[0]
                if level and not current:
                    incidents.append({"kind": "on_floor", "start_s": t_s, "alert_s": None, "end_s": None})
                elif current and not level:
                    current["end_s"], current = t_s, None
            if current and t_s >= current["start_s"] + DELAY_S:
                current["alert_s"] = current["start_s"] + DELAY_S
    return {"source": path, "frames": frames, "duration_s": t_s, "postures": [], "incidents": incidents}


def live(path: str, rate: float, start_s: float, seconds: float) -> list[float]:
    """Plays the file as a camera. For each frame that is looked at, how long after its time the joints came."""
    capture, lags_s = cv2.VideoCapture(path), list[float]()
    with mp.solutions.pose.Pose(model_complexity=1) as pose:
        pose.process(capture.read()[1])
        while capture.grab() and time.time() < start_s + seconds:
            if (t_s := capture.get(cv2.CAP_PROP_POS_MSEC) / 1000) >= len(lags_s) / rate - 1e-6:
                time.sleep(max(0, start_s + t_s - time.time()))
                pose.process(cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2RGB))
                lags_s.append(time.time() - start_s - t_s)
    return lags_s


if __name__ == "__main__" and sys.argv[1] == "live":
    print(json.dumps(live(sys.argv[2], *map(float, sys.argv[3:]))))
elif __name__ == "__main__":
    still = mp.solutions.pose.Pose(static_image_mode=True, model_complexity=1) if sys.argv[1] == "pictures" else None
    for name in sys.argv[2:]:
        print(
            json.dumps(picture(name, still) if still else video(name, 0.1 * (sys.argv[1] == "ten-a-second"))),
            flush=True,
        )
