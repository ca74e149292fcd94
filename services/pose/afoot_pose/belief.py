"""What is believed of one person, frame after frame: their posture, and whether they are on the floor."""

import math

import numpy as np

from afoot_pose.body import SHIN, THIGH, TRUNK, Body
from afoot_pose.height import measured
from afoot_pose.level import FLOOR_LYING, FLOOR_SITTING, FURNITURE_LYING, UP, Gauge
from afoot_pose.models import PoseModels
from afoot_pose.naming import Namer
from afoot_pose.room import Room
from afoot_pose.vanishing import Vanishing
from afoot_proto import boxes
from afoot_proto.boxes import Box
from afoot_proto.home import Zones
from afoot_proto.observations import CLEAR, Down, Furniture, Person, Posture, Skeletons

QUICKEST_S, SLOWEST_S = 0.3, 4.0  # the belief follows a moving body at once, and averages over a still one
SITTING_DEG = 55
DWINDLED = 0.4  # of their area when standing
LEFTOVER_S = 10.0
FORESHORTENED = 0.52  # of their length when standing
FLAT = 0.42  # height over length: nobody crawls this low
SHIFT = 0.12  # standing heights: less than this is not a move
FALL_SPEED = 0.38  # standing heights a second
VAGUE = 0.8
WALKED_ODDS = 8  # how much likelier the floor is where feet have been seen to walk


class Belief:
    def __init__(self, models: PoseModels, t_s: float, box: Box) -> None:
        self._models = models
        self.gauge = Gauge()
        self.levels = np.array([1.0, 0, 0, 0])  # the probability of each of LEVELS
        self._namer = Namer(t_s)
        self.born_s = self.moved_s = self.seen_s = t_s
        self.seated_s = -math.inf  # when last sitting on something
        self.box = self.first_box = self._rest_box = box
        self.tall_s = -math.inf  # when last at their full height
        self.seen = self.in_view = False
        self.hidden = False  # dropped out of sight
        self.clarity = self._trunk_px = 0.0
        self._furniture: tuple[Furniture, ...] = ()
        self._area_px = self._seen_speed = 0.0
        self.trusted = True  # that the pixels are still the person
        self._t_s: float | None = None
        self._vanishing: Vanishing | None = Vanishing()  # none once they have had pixels

    @property
    def posture(self) -> Posture:
        return self._namer.posture

    @property
    def since_s(self) -> float:
        return self._namer.since_s

    @property
    def floor(self) -> float:
        return float(self.levels[FLOOR_LYING] + self.levels[FLOOR_SITTING])

    def update(self, scene: Skeletons, person: Person, room: Room, zones: Zones, stay: Down | None) -> None:
        body = Body.of(np.array(person.keypoints)) if person.seen else None
        posture = self._models.posture(body)
        up, fell = self.levels[UP] > (0.9 if stay else 0.5), stay and stay.how == "fell"
        features = self.gauge.measure(scene, person, body, posture, up, room)
        self.clarity = person.clarity
        if body:
            self._trunk_px, self.seen_s = body.length(1) * (body.lean_deg < 30), scene.t_s
        self.seen = body is not None
        if person.region:
            self._vanishing = None
        elif person.seen and self._vanishing:
            self._vanishing.see(scene.t_s, person, self.gauge.height, posture)
        if features is None:
            self.lose(scene, zones)
            return
        self.box, self.hidden, self.in_view = person.box, False, True
        self._area_px = person.region.area_px if person.region else 0
        self._check_continuity(person)
        if self.gauge.is_tall:
            self.tall_s = scene.t_s
        if max(abs(now - then) for now, then in zip(self.box, self._rest_box, strict=True)) > SHIFT * self.gauge.height:
            self._rest_box, self.moved_s = self.box, scene.t_s
        levels = self._in_place(self._models.floor(features).astype(float), scene, room, zones, person)
        if levels[UP] > 0.5 and body and person.clarity >= 1.2 * CLEAR and self._is_foreshortened(body):
            levels = self._in_place(np.array([0, 0, 1.0, 0]), scene, room, zones, person)
        upright = body and person.clarity >= CLEAR and body.lean_deg < SITTING_DEG and posture != "lying"
        flat = self.box[3] - self.box[1] < FLAT * (self.box[2] - self.box[0])
        found = body and person.clarity >= CLEAR and not self.gauge.yardstick.stance
        if not upright and (fell or flat or found):  # someone who sits up shows a clear, upright trunk
            levels[FLOOR_LYING] += levels[FLOOR_SITTING]
            levels[FLOOR_SITTING] = 0
        slowness_s = min(QUICKEST_S + 0.5 * (scene.t_s - self.moved_s), SLOWEST_S)
        afresh, self._furniture = len(scene.furniture) > 0 and not self._furniture, scene.furniture
        weight = 1 if self._t_s is None or afresh else 1 - math.exp(-(scene.t_s - self._t_s) / slowness_s)
        if self._vanishing and self._t_s is not None:  # a vague skeleton is all the evidence that there is
            weight *= min(1, person.clarity / (VAGUE * CLEAR)) ** 2
        self.levels += weight * (levels - self.levels)
        self._t_s = scene.t_s
        self._name_posture(scene.t_s, posture if body else None)

    def _is_foreshortened(self, body: Body) -> bool:
        """After a fall along the line of sight a body can look upright, but it has shrunk as no crouch does."""
        stance = self.gauge.yardstick.stance
        if not (stance and stance.standing and stance.feet_seen and all(body.known[1:])):
            return False
        height = sum(map(body.length, (1, 2, 3))) / (TRUNK + THIGH + SHIN)
        return self.gauge.descent.speed > FALL_SPEED and height < FORESHORTENED * stance.height

    def is_leftover(self, t_s: float) -> bool:
        """Whether a few pixels are all that there has been of them for long: a shadow, or something they moved."""
        stance = self.gauge.yardstick.stance
        return bool(stance and t_s - self.seen_s > LEFTOVER_S and self._area_px < DWINDLED * stance.area_px)

    def _check_continuity(self, person: Person) -> None:
        """A body that falls stays about as large. Pixels that dwindle once an upright skeleton is lost are not it."""
        stance = self.gauge.yardstick.stance
        if person.seen and (self.trusted or person.clarity >= 0.7 * CLEAR):
            self.trusted, self._seen_speed = True, self.gauge.descent.recent
        elif stance and self._seen_speed < FALL_SPEED / 2 and self._area_px < DWINDLED * stance.area_px:
            self.trusted = False

    def lose(self, scene: Skeletons, zones: Zones) -> None:
        """Nothing of them is in view. Someone who dropped out of sight in mid-fall has landed."""
        self.seen, self.in_view = False, False
        if self.hidden or self.levels[FURNITURE_LYING] > 0.5 or self.has_left(scene):
            return
        vanishing = self._vanishing
        if vanishing.has_landed(scene.t_s, self.floor > 0.5) if vanishing else self._has_dropped_from_sight(scene):
            self.hidden, self.trusted = True, True
            self.levels = self._in_place(np.array([0.1, 0, 0.8, 0.1]), scene, Room(""), zones)
            self._name_posture(scene.t_s, None)

    def _has_dropped_from_sight(self, scene: Skeletons) -> bool:
        stance, descent = self.gauge.yardstick.stance, self.gauge.descent
        if not stance or self._t_s is None:
            return False
        falling = self.trusted and descent.recent > FALL_SPEED and self._t_s - descent.fastest_s < 1
        seated = self.posture == "sitting" and self.levels[UP] > 0.6
        falling = falling and self._seen_speed > FALL_SPEED / 2 and not seated
        low = self.box[1] - stance.head_y > 0.25 * stance.height
        inside = boxes.share_inside(boxes.grown(self.box, 0.02 * scene.height), (0, 0, scene.width, scene.height)) == 1
        dwindled = self._area_px <= 0.6 * stance.area_px  # a whole body that is gone at once is a cut in the video
        return falling and low and dwindled and (inside or self.floor > 0.35)

    def has_left(self, scene: Skeletons) -> bool:
        """Whether someone who is out of sight was last upright at a side of the picture, and last seen there."""
        stance = self.gauge.yardstick.stance
        if not stance:
            return False
        near, edge = 0.4 * stance.height, 0.03 * scene.width
        return (stance.x < near and self.box[0] < edge) or (
            scene.width - stance.x < near and scene.width - self.box[2] < edge
        )

    def _in_place(
        self, levels: np.ndarray, scene: Skeletons, room: Room, zones: Zones, person: Person | None = None
    ) -> np.ndarray:
        """Zones overrule depth, and both overrule the model. The learnt floor weighs on it."""
        x, y = self.gauge.trunk[0] / scene.width, self.gauge.trunk[1] / scene.height
        up, sitting, floor, furniture = levels.tolist()
        if any(boxes.holds(zone, x, y) for zone in zones.floor):
            return np.array([up, sitting, floor + furniture, 0])
        if any(boxes.holds(zone, x, y) for zone in zones.rest):
            return np.array([up + sitting, 0, 0, floor + furniture])
        if (
            person
            and person.heights
            and (known := measured(levels, person.heights, person.clarity >= CLEAR)) is not None
        ):
            return known
        if room.is_floor(x, y) and room.is_floor(x, y + 0.08 * self.gauge.height / scene.height):
            on_floor = WALKED_ODDS * floor / (WALKED_ODDS * floor + furniture + 1e-9)
            return np.array([up, sitting, on_floor * (floor + furniture), (1 - on_floor) * (floor + furniture)])
        return levels

    def _name_posture(self, t_s: float, vote: Posture | None) -> None:
        self._namer.update(t_s, vote, self.levels, self.tall_s < t_s - 1, self._is_seated(t_s))
        stance = self.gauge.yardstick.stance
        if self.levels[UP] > 0.8 and (
            (self.posture == "sitting" and t_s - self.since_s >= 1) or (stance and not stance.standing)
        ):
            self.seated_s = t_s

    def _is_seated(self, t_s: float) -> bool:
        """Seen from the front, seated legs look straight. But the head has sunk, while the trunk kept its length."""
        stance = self.gauge.yardstick.stance
        if not (stance and stance.standing and not self.gauge.yardstick.is_fresh(t_s)):
            return False
        return self.box[1] - stance.head_y > 0.15 * stance.height and self._trunk_px > 0.6 * TRUNK * stance.height
