"""Where someone's feet last were, and how tall they stood there: the yardstick for how low they are now."""

import math
from collections import deque
from dataclasses import dataclass

from afoot_pose.body import EARS_TO_ANKLES, HIPS_TO_ANKLES, Body
from afoot_pose.posture import ON_FEET
from afoot_proto.observations import CLEAR, Person, Posture

UPRIGHT_DEG = 35
MEMORY_S = 1.5


@dataclass(frozen=True, slots=True)
class Stance:
    t_s: float
    x: float
    feet_y: float
    head_y: float
    height: float
    area_px: float
    standing: bool  # false: only ever seen seated here
    feet_seen: bool


class Yardstick:
    def __init__(self) -> None:
        self.stance: Stance | None = None
        self._recent: deque[Stance] = deque()

    def is_fresh(self, t_s: float) -> bool:
        return self.stance is not None and t_s - self.stance.t_s < 0.5

    def offer(self, t_s: float, person: Person, body: Body, posture: Posture) -> None:
        """Call only for someone who is believed to be up."""
        if body.lean_deg > UPRIGHT_DEG or posture == "lying" or (posture == "crouching" and self.stance):
            return
        if person.clarity < (CLEAR if self.stance else 0.7 * CLEAR):
            return
        new, old = _stance(t_s, person, body, posture), self.stance
        while self._recent and self._recent[0].t_s < t_s - MEMORY_S:
            self._recent.popleft()
        self._recent.append(new)
        earlier = self._recent[0]
        walking = new.standing and math.dist((earlier.x, earlier.feet_y), (new.x, new.feet_y)) > 0.35 * new.height
        if old and not (walking and t_s - old.t_s > MEMORY_S) and abs(new.x - old.x) < old.height:
            feet_down = new.feet_seen and new.feet_y - body.levels[2][1] > 0.15 * new.height
            if posture == "sitting" and (old.standing or not feet_down):
                return
            if _has_sunk(old, new, 0.1, grown=0.95 if new.standing else math.inf):
                return
        if not any(_has_sunk(stance, new, 0.08, grown=0.92) for stance in self._recent):
            self.stance = new


def _has_sunk(then: Stance, now: Stance, by: float, grown: float) -> bool:
    """A head also sinks in the picture on the way towards a high camera, but then the body grows."""
    return now.head_y - then.head_y > by * then.height and now.height < grown * then.height


def _stance(t_s: float, person: Person, body: Body, posture: Posture) -> Stance:
    head_y = body.levels[0 if body.known[0] else 1][1]
    standing, feet_seen, height = posture in ON_FEET, body.known[4], body.height
    if feet_seen:
        x, feet_y = body.levels[4][0], float(body.pairs[4, :, 1].max())
        if standing and body.known[0]:
            height = max(1.0, (feet_y - head_y) / EARS_TO_ANKLES)
    elif body.known[2]:
        x, feet_y = body.levels[2][0], body.levels[2][1] + (0.3 if posture == "sitting" else HIPS_TO_ANKLES) * height
    else:
        x, feet_y = body.levels[1][0], body.levels[1][1] + 0.75 * height
    return Stance(t_s, x, feet_y, head_y, height, person.region.area_px if person.region else 0, standing, feet_seen)
