"""Where a depth camera has measured someone's height above the floor, that decides between floor and furniture."""

import numpy as np

from afoot_proto.observations import Heights

# The camera sees a body's upper side: 0.1 to 0.35 m above whatever it lies on.
ON_FLOOR_M, RAISED_M = 0.36, 0.44
SITTING_UP_M = 0.28  # from the hips to the shoulders


def measured(levels: np.ndarray, heights: Heights, clear: bool) -> np.ndarray | None:
    """The probabilities of `LEVELS`, put right; none if the height settles nothing. `clear` is of the skeleton."""
    up, sitting, floor, furniture = levels.tolist()
    propped = heights.trunk_high_m - heights.trunk_low_m > SITTING_UP_M
    if heights.lowest_m > RAISED_M:
        return np.array([up + sitting * propped, 0, 0, floor + furniture + sitting * (not propped)])
    if clear and heights.trunk_high_m < RAISED_M:  # even if the body points at the camera, and looks upright
        return np.array([0, 0, 1.0, 0])
    if heights.trunk_low_m < ON_FLOOR_M:
        return np.array([up, sitting, floor + furniture, 0])
    return None
