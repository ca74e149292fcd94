"""What capture, keypoints and pose say about a camera.

Times are seconds: since 1970 when live, since the start for a recording. Pixels are the source's, after rotation.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from afoot_proto.boxes import Box
from afoot_proto.limits import Items, Matching, Metres, Number, Pixel, Seconds, Side, Whole, Within
from afoot_proto.skeleton import UNSEEN, Joints3D, Keypoints

if TYPE_CHECKING:
    import numpy as np

Posture = Literal["lying", "sitting", "standing", "slanted_right", "slanted_left", "crouching", "unknown"]
Descent = Literal["fell", "lay_down", "found_lying", "sat_down"]
Outcome = Literal["rose", "mistaken"]
Hexadecimal = Annotated[str, Matching("^[0-9a-f]*$")]

STEP_S = 0.075  # frames closer together than this add joints, but nothing to what is known of the room
CLEAR = 0.5  # skeletons on chairs, coats and half-hidden bodies stay below this clarity
MAX_PEOPLE = 32  # in one frame


@dataclass(frozen=True, slots=True)
class Depth:
    """It shows what its frame's picture shows, on fewer pixels."""

    mm: "np.ndarray"  # rows x columns of 16 bits, along the lens's axis; 0 means unknown
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Frame:
    camera: str
    frame: Whole
    t_s: Seconds
    width: Side
    height: Side
    image: "np.ndarray"  # rows x columns x RGB; a large picture is scaled down
    still: bool = False
    alone: bool = False  # a picture file: no other frame will follow
    worker: str = ""  # the keypoints instance that has this camera
    depth: Depth | None = None


@dataclass(frozen=True, slots=True)
class CameraHealth:
    camera: str
    t_s: Seconds
    online: bool
    problem: str | None = None
    since_s: Seconds = 0  # when the problem began
    expected: bool = False  # a recording has ended, or a room that may go dark has: nobody need be told


@dataclass(frozen=True, slots=True)
class Region:
    """The pixels of a person: those that differ from the empty room."""

    box: Box
    centre: tuple[Pixel, Pixel]
    area_px: Annotated[float, Within(0, 1e12)]
    spread: tuple[Pixel, Pixel, Pixel]  # standard deviation along x and along y, and their correlation


@dataclass(frozen=True, slots=True)
class Heights:
    """Above the floor that a depth camera sees. Without a clear skeleton, they are those of the person's pixels."""

    lowest_m: Metres  # of the shoulders, hips and knees
    trunk_low_m: Metres
    trunk_high_m: Metres


@dataclass(frozen=True, slots=True)
class Person:
    person: Whole
    seen: bool  # false: the skeleton is lost, and the person is remembered
    box: Box
    keypoints: Keypoints
    region: Region | None = None
    clarity: Number = 0.7  # how sharply the network placed the joints, from 0 to 1
    joints_m: Joints3D | None = None  # where the source has depth
    heights: Heights | None = None


@dataclass(frozen=True, slots=True)
class Furniture:
    kind: Literal["bed", "sofa", "chair", "screen"]
    box: Box
    score: Number


@dataclass(frozen=True, slots=True)
class Skeletons:
    camera: str
    frame: Whole
    t_s: Seconds
    width: Side
    height: Side
    people: Annotated[tuple[Person, ...], Items(0, MAX_PEOPLE)]
    furniture: tuple[Furniture, ...] = ()
    view: Hexadecimal = ""  # a fingerprint of the room's edges; it changes when the camera moves
    blind: bool = False  # too dark to see anything
    searched: bool = False  # a look at the whole room has left no sign of anyone who is not listed
    epoch: str = ""  # people's numbers mean the same only within one


@dataclass(frozen=True, slots=True)
class PersonPosture:
    person: Whole
    posture: Posture
    since_s: Seconds
    box: Box
    seen: bool = False
    keypoints: Keypoints = UNSEEN
    joints_m: Joints3D | None = None
    clarity: Number = 0
    moved_s: Seconds = 0  # when they last shifted by a hand's length or more


@dataclass(frozen=True, slots=True)
class Down:
    """One stay on the floor. It is repeated in every message while it lasts, and for a while after."""

    id: str
    person: Whole
    how: Descent
    start_s: Seconds
    how_since_s: Seconds  # later than the start for someone who sat down first, and lay down or fell from there
    place: Box  # in picture fractions
    doubtful: bool  # this might be furniture
    numbers: dict[str, Number]
    end_s: Seconds | None = None
    outcome: Outcome | None = None
    tracked: bool = True  # false: they are only remembered to be there


@dataclass(frozen=True, slots=True)
class Postures:
    camera: str
    t_s: Seconds
    people: tuple[PersonPosture, ...]
    down: tuple[Down, ...]
    width: Side = 640
    height: Side = 480
    searched: bool = False
