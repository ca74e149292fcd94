"""People's skeletons in recordings, as the activity service would get them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from afoot_activity.history import joint_rows
from afoot_capture.inputs import Recording, worth_analysing
from afoot_keypoints.backend import Backend
from afoot_keypoints.core import KeypointsCore
from afoot_proto.observations import Frame, Person, Skeletons


def skeletons_in(recording: Recording, networks: Callable[[], Backend]) -> Iterator[Skeletons]:
    """Furniture is not looked for."""
    core = None
    for item in worth_analysing(recording, ""):
        if isinstance(item, Frame):
            core = core or KeypointsCore(networks(), None)
            item = core(item)
        yield item


def tracks(scenes: Iterable[Skeletons]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each person's times and joint rows, the one who is seen the most first."""
    sightings: dict[int, dict[float, Person]] = {}
    for scene in scenes:
        for person in (person for person in scene.people if person.seen):
            sightings.setdefault(person.person, {})[scene.t_s] = person
    longest_first = sorted(sightings.values(), key=len, reverse=True)
    return [(np.array(list(each)), joint_rows(list(each.values()))) for each in longest_first]
