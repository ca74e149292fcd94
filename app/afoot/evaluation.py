"""Scores alerts and postures against a user's own labelled clips."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from afoot.analysis import Analyzer
from afoot.results import Analysis
from afoot_capture.inputs import open_input
from afoot_training.labels import Clip
from afoot_training.lengthening import Lengthened

EARLY_S = 1.0  # an incident may open this long before the fall's label
SLACK_S = 3.0  # an alert is late this long after the fall's end and the delay
FINAL_S = 10.0
FAULTS = ("errors", "missed", "false_alerts", "late", "postures_wrong")

Score = Counter[str]


def score_clip(analyzer: Analyzer, clip: Clip, hold_s: float) -> tuple[Score, float]:
    """The clip's counts, and the seconds that were watched."""
    camera = analyzer.camera_for(clip.path, clip.room if clip.room in analyzer.settings.cameras else None)
    recording = Lengthened(open_input(clip.path, analyzer.hints.for_camera(camera))[0], hold_s, clip.fall_end_s)
    analysis = analyzer.run(str(clip.path), recording, camera)
    return judge(clip, analysis, analyzer.settings.delays.fall_s), analysis.duration_s


def judge(clip: Clip, analysis: Analysis, delay_s: float) -> Score:
    score = Score(postures=1, postures_wrong=int(not _ends_in(clip, analysis))) if clip.posture else Score()
    alerts = [incident for incident in analysis.incidents if incident.alert_s is not None]
    if clip.ends != "floor":
        score.update(not_on_floor=1, false_alerts=len(alerts))
        return score
    timely = [alert for alert in alerts if alert.start_s >= (clip.fall_start_s or 0) - EARLY_S]
    lasting = [alert.alert_s or 0 for alert in timely if alert.end_s is None]
    score.update(on_floor=1, missed=int(not lasting), false_alerts=len(alerts) - min(len(timely), clip.people))
    if lasting and clip.fall_end_s is not None:
        score.update(timed=1, late=int(min(lasting) > clip.fall_end_s + delay_s + SLACK_S))
    return score


def summarise(scores: Iterable[tuple[Score, float]]) -> dict[str, Any]:
    total, seconds = Score(), 0.0
    for score, watched_s in scores:
        total, seconds = total + score, seconds + watched_s
    counts = {key: total[key] for key in ("on_floor", "not_on_floor", "timed", "postures", *FAULTS)}
    per_hour = round(total["false_alerts"] * 3600 / seconds, 2) if seconds else None
    return counts | {"hours": round(seconds / 3600, 4), "false_alerts_per_hour": per_hour}


def _ends_in(clip: Clip, analysis: Analysis) -> bool:
    """Whether anyone holds the labelled posture for most of the last seconds."""
    since_s = max(0, analysis.duration_s - FINAL_S)
    held_s: dict[int, float] = {}
    for span in analysis.postures:
        if span.posture == clip.posture and span.end_s >= since_s:
            held_s[span.person] = held_s.get(span.person, 0) + span.end_s - max(span.start_s, since_s)
    return any(seconds >= (analysis.duration_s - since_s) / 2 for seconds in held_s.values())
