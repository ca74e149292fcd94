"""What the channels of a network's output mean: a heat map for each joint, the background, then two for each limb."""

from dataclasses import dataclass

STRIDE = 8  # input pixels to one cell of the maps


@dataclass(frozen=True)
class Layout:
    name: str
    joints: int
    limbs: tuple[tuple[int, int], ...]  # from and to, in the order of their affinity fields

    @property
    def channels(self) -> int:
        return self.joints + 1 + 2 * len(self.limbs)


COCO = Layout("coco", 18, (
    (1, 8), (8, 9), (9, 10), (1, 11), (11, 12), (12, 13), (1, 2), (2, 3), (3, 4), (2, 16), (1, 5), (5, 6), (6, 7),
    (5, 17), (1, 0), (0, 14), (0, 15), (14, 16), (15, 17),
))  # fmt: skip
BODY_25 = Layout("body25", 25, (
    (1, 8), (9, 10), (10, 11), (8, 9), (8, 12), (12, 13), (13, 14), (1, 2), (2, 3), (3, 4), (2, 17), (1, 5), (5, 6),
    (6, 7), (5, 18), (1, 0), (0, 15), (0, 16), (15, 17), (16, 18), (14, 19), (19, 20), (14, 21), (11, 22), (22, 23),
    (11, 24),
))  # fmt: skip
BY_CHANNELS = {layout.channels: layout for layout in (COCO, BODY_25)}
KNOWN = f"COCO gives {COCO.channels} and BODY_25 gives {BODY_25.channels}"
