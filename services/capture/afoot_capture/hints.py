"""What an input does not say of itself."""

from dataclasses import dataclass, replace

from afoot_proto.home import Camera, Layout

Size = tuple[int, int]


@dataclass(frozen=True)
class Hints:
    fps: float = 30
    size: Size | None = None
    layout: Layout | None = None  # of OpenPose's joints
    clockwise: int = 0  # degrees to turn its pictures upright

    def for_camera(self, camera: Camera) -> "Hints":
        """A camera's own settings win."""
        own = {"fps": camera.fps, "size": camera.size, "layout": camera.layout, "clockwise": camera.rotate}
        return replace(self, **{name: value for name, value in own.items() if value})  # type: ignore[arg-type]


NO_HINTS = Hints()
