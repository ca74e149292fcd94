"""How near `--every-frame` keeps to the full network's joints, on clips that the light network did not learn from."""

from pathlib import Path

import numpy as np

from afoot import Analyzer
from afoot_proto.observations import CLEAR, Person
from afoot_proto.skeleton import HIPS, NECK
from harness import DATA

CLIPS = [*sorted(DATA.glob("clips/urfd-*.mp4"))[::5], *sorted(DATA.glob("walk-tests/*.mp4"))]


def main() -> None:
    analyzers = [Analyzer(every_frame=True, glances=glances) for glances in (True, False)]
    errors: list[float] = []
    for clip in CLIPS:
        for ours, theirs in zip(*(_people(each, clip) for each in analyzers), strict=True):
            for full in (np.array(person.keypoints) for person in theirs if person.clarity >= CLEAR):
                torso = np.linalg.norm(full[NECK, :2] - full[HIPS, :2].mean(0))
                found = [np.array(person.keypoints) for person in ours] or [np.full_like(full, np.inf)]
                errors += list(
                    min((np.hypot(*(each - full)[full[:, 2] > 0.5, :2].T) for each in found), key=sum) / torso
                )
    shares = ", ".join(f"{np.mean(np.array(errors) <= limit):.3f} within {limit}" for limit in (0.2, 0.1))
    print(f"Of {len(errors)} joints in {len(CLIPS)} clips: {shares} torso lengths; median {np.median(errors):.3f}")


def _people(analyzer: Analyzer, clip: Path) -> list[list[Person]]:
    frames: list[list[Person]] = []
    list(analyzer(clip, on_step=lambda step: frames.append([each for each in step.skeletons.people if each.seen])))
    return frames


if __name__ == "__main__":
    main()
