"""The sizes of DETR's input and outputs."""

WIDTH_PX = 512
HEIGHT_PX = 384
QUERIES = 100
CLASSES = 92  # COCO's category numbers, then "nothing"
