"""What a camera has learnt of its room from where people walk. Everything is in picture fractions."""

from dataclasses import dataclass, field
from statistics import linear_regression

from afoot_proto.observations import Furniture
from afoot_proto.views import same_view

CELLS = 32  # along each side of the picture
MIN_VISITS = 3
MAX_VISITS = 50
HEIGHT_RATE = 0.1
MAX_VIEWS = 4  # daylight, lamplight and infrared can look like different rooms


@dataclass
class Room:
    view: str
    visits: dict[int, int] = field(default_factory=dict)  # footsteps in each cell
    heights: dict[int, float] = field(default_factory=dict)  # how tall people stand on each row of cells
    furniture: tuple[Furniture, ...] = ()

    def tread(self, x: float, y: float, height: float) -> None:
        cell = _cell(x, y)
        self.visits[cell] = min(self.visits.get(cell, 0) + 1, MAX_VISITS)
        usual = self.heights.get(cell // CELLS, height)
        self.heights[cell // CELLS] = round(usual + HEIGHT_RATE * (height - usual), 4)

    def is_floor(self, x: float, y: float) -> bool:
        return self.visits.get(_cell(x, y), 0) >= MIN_VISITS

    def camera_height(self) -> tuple[float, float]:
        """In standing heights, and how sure that is from 0 to 1. People grow faster down a low camera's picture."""
        if len(self.heights) < 3:
            return 0, 0
        rows, heights = [(row + 0.5) / CELLS for row in self.heights], list(self.heights.values())
        if min(heights) <= 0 or min(heights) == max(heights):
            return 0, 0
        growth = linear_regression(rows, heights).slope
        return 1 / max(growth, 0.3), min(1, (max(rows) - min(rows)) / max(heights) * 3)

    def height_at(self, y: float) -> float:
        """How tall someone stands with their feet on this row; 0 if nobody has been seen to."""
        row = _cell(0, y) // CELLS
        return next((self.heights[row + step] for step in (0, -1, 1, -2, 2) if row + step in self.heights), 0)


def enter(rooms: list[Room], view: str) -> Room:
    """Bring the room with this view to the front, or a new one: what was learnt in another view does not apply."""
    room = next((room for room in rooms if same_view(room.view, view)), None) or Room(view)
    others = [other for other in rooms if other is not room and (other.visits or other.furniture)]
    rooms[:] = [room, *others][:MAX_VIEWS]
    return room


def _cell(x: float, y: float) -> int:
    column, row = (min(max(int(fraction * CELLS), 0), CELLS - 1) for fraction in (x, y))
    return row * CELLS + column
