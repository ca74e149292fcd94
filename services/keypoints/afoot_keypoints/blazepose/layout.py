"""The sizes of BlazePose's inputs and outputs."""

DETECTOR_PX = 224
ANCHOR_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells along a side, anchors per cell
ANCHORS = sum(cells * cells * count for cells, count in ANCHOR_GRIDS)

CROP_PX = 256
HEAT_PX = 64
CELL_PX = CROP_PX // HEAT_PX
LIGHT_PX, LIGHT_ZOOM = 128, 0.8  # the light network sees only that share of the crop's side
LANDMARKS = 39  # 33 on the body, then the middle of the hips and a point on the circle around the body, then 4 unused
