"""One person's story: going down, staying down, and getting up again."""

import hashlib
from dataclasses import replace

from afoot_pose.belief import FALL_SPEED, Belief
from afoot_pose.level import FLOOR_LYING, FLOOR_SITTING, FURNITURE_LYING, LEVELS, UP
from afoot_pose.posture import ON_FEET
from afoot_proto import boxes
from afoot_proto.observations import CLEAR, Descent, Down, Furniture, Outcome, Skeletons

ON_FLOOR = 0.45  # a little under a half: in real doubt, alert
SURE = 0.7
OFF_FLOOR = 0.2
DOWN_FOR_S = 0.5
UP_FOR_S = 1.5
SECOND_THOUGHTS_S = 8.0  # after this, only being seen to rise ends a stay
RISE = 0.15  # standing heights that the top of the body must gain
QUICK_S = 2.0  # from up to lying: faster than anyone lies down on purpose
SIT_FALL_SPEED = 0.55  # standing heights a second; people sit down on the floor more slowly


class Story:
    def __init__(self, belief: Belief) -> None:
        self.belief = belief
        self.stay: Down | None = None
        self.dismissed = False  # a user closed the incident: say nothing more until they have been off the floor
        self._up_s: float | None = None  # when last off the floor
        self._turning_s: float | None = None  # since when the belief has been against the present state
        self._lying_s: float | None = None
        self._lowest_top = self._tall_s = 0.0
        self._furniture: tuple[Furniture, ...] = ()  # as known when the stay began

    def resume(self, stay: Down) -> None:
        """Take on the stay of someone who was lost at this place: anything off the floor is now a rise."""
        self.stay, self._lowest_top, self._turning_s = stay, float("inf"), None

    def update(self, scene: Skeletons, person: int, company: bool = False) -> Down | None:
        """Return the stay if it has just ended. `company`: someone else is on this floor already."""
        belief, t_s = self.belief, scene.t_s
        if belief.floor < OFF_FLOOR:
            self._up_s, self.dismissed = t_s, False
        self._lying_s = (self._lying_s or t_s) if belief.levels[FLOOR_LYING] > belief.levels[FLOOR_SITTING] else None
        if not self.stay:
            # From some angles a chair and the floor look alike: sitting with no way down seen needs more.
            enough = ON_FLOOR if self._lying_s is not None or belief.gauge.descent.speed > 0.25 else SURE
            down = belief.floor >= enough and belief.proven and (belief.in_view or belief.hidden) and not self.dismissed
            down = down and not (company and self._up_s is None)  # likely a part of that same person
            if self._has_held(down, t_s, 0 if belief.hidden else DOWN_FOR_S):
                self._begin(scene, person)
            return None

        self._lowest_top = max(self._lowest_top, belief.box[1])
        outcome = self._outcome(scene)
        if self._has_held(outcome is not None, t_s, UP_FOR_S if belief.in_view else 0):
            ended, self.stay = replace(self.stay, end_s=self._turning_s, outcome=outcome), None
            self._turning_s = None
            return ended
        if belief.floor >= ON_FLOOR:
            self.stay = self._reviewed(self.stay, scene)
        return None

    def _has_held(self, condition: bool, t_s: float, seconds: float) -> bool:
        if not condition:
            self._turning_s = None
        elif self._turning_s is None:
            self._turning_s = t_s
        return self._turning_s is not None and t_s - self._turning_s >= seconds

    def _begin(self, scene: Skeletons, person: int) -> None:
        start_s, self._turning_s = scene.t_s if self._turning_s is None else self._turning_s, None
        self._lowest_top, self._furniture, self._tall_s = self.belief.box[1], scene.furniture, self.belief.tall_s
        name = hashlib.sha256(f"{scene.camera} {person} {start_s}".encode()).hexdigest()[:16]
        self.stay = self._reviewed(Down(name, person, "sat_down", start_s, start_s, (0, 0, 0, 0), True, {}), scene)

    def _reviewed(self, stay: Down, scene: Skeletons) -> Down:
        """The stay with its place and numbers brought up to date. How it began only ever gets more urgent."""
        belief, t_s = self.belief, scene.t_s
        how, since_s = stay.how, stay.how_since_s
        if how != "fell" and (now := self._how(stay, t_s)) != "sat_down" and (how == "sat_down" or now == "fell"):
            how = now
            fresh = t_s - stay.start_s < QUICK_S + 1
            since_s = stay.start_s if fresh else t_s if self._lying_s is None else self._lying_s
        numbers = {name: round(level, 2) for name, level in zip(LEVELS, belief.levels.tolist(), strict=True)}
        numbers |= {"drop_heights_per_s": round(belief.gauge.descent.speed, 2), "skeleton_seen": float(belief.seen)}
        place = boxes.rounded(boxes.scaled(belief.box, 1 / scene.width, 1 / scene.height), 3)
        doubtful = belief.levels[FURNITURE_LYING] > (1 - SURE) * belief.floor / SURE
        return replace(stay, how=how, how_since_s=since_s, place=place, doubtful=bool(doubtful), numbers=numbers)

    def _how(self, stay: Down, t_s: float) -> Descent:
        descent = self.belief.gauge.descent
        fresh = t_s - stay.start_s < QUICK_S + 1
        lying = self._lying_s is not None and (t_s - self._lying_s >= (DOWN_FOR_S if fresh else 2) or self.belief.hidden)
        speed = descent.speed if descent.fastest_s > stay.start_s - 6 else 0
        quick = lying and self._lying_s is not None and self._lying_s - self._tall_s < QUICK_S
        if quick or speed > (FALL_SPEED if lying else SIT_FALL_SPEED):
            return "fell"
        if not lying:
            return "sat_down"
        return "found_lying" if self._up_s is None else "lay_down"

    def _outcome(self, scene: Skeletons) -> Outcome | None:
        belief, stay, t_s = self.belief, self.stay, scene.t_s
        assert stay
        began_s = t_s if self._turning_s is None else self._turning_s
        if not belief.in_view and belief.has_left(scene) and began_s - stay.start_s < 2:
            return "mistaken"  # it was their shadow, following them out
        if belief.levels[FURNITURE_LYING] > 0.6 and scene.furniture != self._furniture:
            return "mistaken"  # a new look has found what they lie on
        if belief.floor > OFF_FLOOR:
            return None
        raised = self._lowest_top - belief.box[1] > RISE * belief.gauge.height
        walked = belief.clarity > 1.2 * CLEAR and belief.posture in ON_FEET and belief.gauge.yardstick.is_fresh(t_s)
        if (raised or (walked and belief.moved_s > stay.start_s + 2)) and belief.seen and belief.levels[UP] > 0.8 and belief.posture not in ("crouching", "lying"):
            return "rose"
        if belief.levels[FURNITURE_LYING] > SURE and raised:
            return "rose"
        return "mistaken" if began_s - stay.start_s < SECOND_THOUGHTS_S else None
