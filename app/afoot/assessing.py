"""Mobility tests on recordings."""

import time
from collections.abc import Callable, Iterator
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from afoot.analysis import Analyzer, Step
from afoot_activity.mobility.assessor import Assessor
from afoot_activity.mobility.following import Sightings
from afoot_activity.mobility.gait import Scale
from afoot_proto.incidents import rfc3339
from afoot_proto.mobility import TESTS, Assessment, Test
from afoot_runtime.errors import AfootError

MIN_STEP_S = 0.025  # of 60 frames a second, 30 are enough; at 15, symmetry is twice as noisy


def assessments(
    analyzer: Analyzer,
    test: Test,
    path: str | PathLike[str],
    scale: Scale,
    on_step: Callable[[Step], None] | None = None,
) -> Iterator[Assessment]:
    """One for each recording in the file. It is dated by the file."""
    assessor, sightings = Assessor(), [Sightings()]

    def see(step: Step) -> None:
        sightings[0].add(step.postures)
        if on_step:
            on_step(step)

    for _ in analyzer(path, on_step=see):
        traces, sightings[0] = sightings[0].traces(), Sightings()
        made_s = min(max(Path(path).stat().st_mtime, 0), time.time())
        yield Assessment("", test, made_s, fspath(path), assessor(test, traces, scale))


def analyzer_for(test: Test, config: str | PathLike[str] | None = None, **options: Any) -> Analyzer:
    """Only a step is too quick for the motion gate's ten frames a second, and it needs the full network's ankles."""
    return Analyzer(
        config, every_frame=test == "gait", min_step_s=MIN_STEP_S, decode_apart=True, glances=False, **options
    )


def assess(
    test: Test, path: str | PathLike[str], *, height_m: float | None = None, distance_m: float | None = None
) -> Assessment:
    """The trials of `tug`, `chair-stand` or `gait` in one recording. Bad input raises `AfootError`."""
    if test not in TESTS:
        raise AfootError(f"a test is one of {', '.join(TESTS)}")
    first, *others = assessments(analyzer_for(test), test, path, Scale(height_m, distance_m))
    if others:
        raise AfootError(f"{path} holds {1 + len(others)} recordings, not one")
    return first


def to_json(assessment: Assessment) -> dict[str, Any]:
    trials = [trial.to_json() for trial in assessment.trials]
    return {
        "source": assessment.source,
        "test": assessment.test,
        "recorded_at": rfc3339(assessment.t_s),
        "trials": trials,
    }
