"""`afoot evaluate`."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.progress import progress
from afoot_runtime.errors import AfootError


@click.command()
@click.argument("labels", type=options.PATH)
@options.config
@click.option("--hold", type=click.FloatRange(0, 3600), default=40, help="Seconds to lengthen each clip by (40).")
@click.option("--only", default="", metavar="REGEX", help="Only the clips or rooms that match.")
@options.as_json
def evaluate(labels: Path, config: Path | None, hold: float, only: str, as_json: bool) -> None:
    """Score labelled clips: missed, late and false alerts.

    LABELS is a CSV file with the columns clip and ends, or the folder that holds labels.csv.
    """
    from afoot.analysis import Analyzer
    from afoot.evaluation import FAULTS, Score, score_clip, summarise
    from afoot_training.labels import Clip, read_labels

    try:
        wanted = re.compile(only).search
    except re.error as error:
        raise AfootError(f"--only: {error}") from None
    clips = [c for c in read_labels(labels) if c.ends != "unclear" and (wanted(c.path.name) or wanted(c.room))]
    if not clips:
        raise AfootError(f"{labels}: no clip to score")
    analyzer = Analyzer(config)
    scores: dict[Clip, tuple[Score, float]] = {}
    with progress("Scoring") as show:
        for clip in clips:
            show(len(scores), len(clips))
            try:
                scores[clip] = score_clip(analyzer, clip, hold)
            except AfootError as error:
                print(f"afoot: {error}", file=sys.stderr)
                scores[clip] = Score(errors=1), 0.0
    total = summarise(scores.values())
    rooms = {
        room: summarise(s for c, s in scores.items() if c.room == room) for room in sorted({c.room for c in clips})
    }
    faults = {c.name: found for c, (score, _) in scores.items() if (found := [f for f in FAULTS if score[f]])}
    print(json.dumps({**total, "rooms": rooms, "faults": faults}) if as_json else _report(total, rooms, faults))
    raise click.exceptions.Exit(2 if total["errors"] else 0)


def _report(total: dict[str, Any], rooms: dict[str, dict[str, Any]], faults: dict[str, list[str]]) -> str:
    lines = [f"{name}: {', '.join(found).replace('_', ' ')}" for name, found in faults.items()]
    lines.append(f"{'room':20}{'missed':>10}{'late':>10}{'wrong posture':>15}{'false alerts':>14}{'per hour':>10}")
    for room, n in [*(rooms.items() if len(rooms) > 1 else ()), ("all", total)]:
        missed, late = f"{n['missed']}/{n['on_floor']}", f"{n['late']}/{n['timed']}"
        wrong, rate = f"{n['postures_wrong']}/{n['postures']}", n["false_alerts_per_hour"] or 0
        lines.append(f"{room:20}{missed:>10}{late:>10}{wrong:>15}{n['false_alerts']:>14}{rate:>10.2f}")
    return "\n".join([*lines, f"{total['hours']:.2f} hours watched"])
