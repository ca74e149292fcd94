"""From heat maps and part affinity fields to people (Cao, Simon, Wei and Sheikh).

It works on the network's own small maps. Fitting each peak places it between cells, so nothing is scaled up.
"""

from itertools import product

import cv2
import numpy as np

from afoot_keypoints.openpose.layout import STRIDE, Layout

# These four are OpenPose's own defaults.
MIN_PEAK = 0.05
MIN_AFFINITY = 0.05
MIN_JOINTS = 3
MIN_SCORE = 0.4  # of a person: their peaks and limbs added up, for each joint

MAX_PEAKS = 32  # of one joint; it bounds the work on a picture of noise
ALONG = np.linspace(0.05, 0.95, 10, dtype=np.float32)  # where a limb's field is sampled
MAX_RIVALS = 4  # pairs that are tried in place of one
MAX_GAPS = 1  # samples that may point elsewhere, as where two people's limbs cross


def decode(maps: np.ndarray, layout: Layout) -> np.ndarray:
    """From channels x rows x columns to people x joints x (x, y, peak), in the input's pixels and best first.

    A missing joint is all 0.
    """
    kinds, points, peaks = find_peaks(maps[: layout.joints])
    starts, ends, affinities = _limbs(maps[layout.joints + 1 :], layout, kinds, points)
    reach = ((points[ends] - points[starts]) ** 2).sum(1) / maps.shape[1] ** 2  # of equals, limbs of like length win
    kept = _matched(kinds, starts, ends, affinities * np.sqrt(peaks[starts] * peaks[ends]) / (1 + reach))
    groups = _group(kinds.tolist(), peaks.tolist(), *(each[kept].tolist() for each in (starts, ends, affinities)))
    found = np.column_stack([(points + 0.5) * STRIDE, peaks])
    people = np.zeros((len(groups), layout.joints, 3))
    for person, members in zip(people, groups, strict=True):
        person[kinds[members]] = found[members]
    return people


def find_peaks(heat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each peak's joint, place in cells and height, sorted by joint."""
    joints, rows, columns = heat.shape
    padded = np.zeros((joints, rows + 2, width := columns + 2), np.float32)
    padded[:, 1:-1, 1:-1] = heat
    flat, highest = padded.ravel(), cv2.dilate(padded.reshape(-1, width), None).ravel()
    at = np.flatnonzero((flat == highest) & (flat > MIN_PEAK))
    at = at[(flat[at[:, None] - (1, width - 1, width, width + 1)] < flat[at, None]).all(1)]  # one for a flat top
    at = at[np.lexsort((-flat[at], at // padded[0].size))]
    kinds = at // padded[0].size
    at = at[np.arange(len(at)) - np.searchsorted(kinds, kinds) < MAX_PEAKS]
    kinds, y, x = np.unravel_index(at, padded.shape)

    # The networks are trained to draw Gaussians, whose logarithm is a parabola.
    top = np.log(flat[at, None])
    before, after = (np.log(np.maximum(flat[at[:, None] + step], 1e-4)) for step in ((-1, -width), (1, width)))
    shift = 0.5 * (after - before) / np.maximum(2 * top - before - after, 1e-6)
    shift *= np.column_stack([(x > 1) & (x < columns), (y > 1) & (y < rows)])  # the edge has one neighbour only
    points = np.column_stack([x, y]) - 1 + shift
    return kinds, points.astype(np.float32), np.exp(top[:, 0] + 0.25 * (shift * (after - before)).sum(1))


def _limbs(
    fields: np.ndarray, layout: Layout, kinds: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs of peaks that a field runs between, with its mean strength along them; strongest first."""
    table = np.full((layout.joints, layout.joints), -1, np.int8)
    table[tuple(zip(*layout.limbs, strict=True))] = range(len(layout.limbs))
    starts, ends = np.nonzero((limbs := table[kinds][:, kinds]) >= 0)
    if not len(starts):
        return starts, ends, np.zeros(0)
    bones = points[ends] - points[starts]
    x, y = (points[starts, axis, None] + bones[:, axis, None] * ALONG for axis in (0, 1))

    # With the channels laid under one another, one call samples every limb.
    _, rows, columns = fields.shape
    tall, y = fields.reshape(-1, columns), y + (2 * rows * limbs[starts, ends, None].astype(np.float32))
    across, down = (cv2.remap(tall, x, y + offset, cv2.INTER_LINEAR) for offset in (0, rows))
    samples = (across * bones[:, :1] + down * bones[:, 1:]) / np.maximum(np.hypot(*bones.T), 1e-6)[:, None]
    affinities = samples.mean(1)
    kept = np.flatnonzero(((samples <= MIN_AFFINITY).sum(1) <= MAX_GAPS) & (affinities > MIN_AFFINITY))
    kept = kept[np.argsort(-affinities[kept], kind="stable")]
    return starts[kept], ends[kept], affinities[kept]


def _matched(kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Which pairs to keep, so that no peak has the same limb twice.

    Where two people's limbs lie in one line, a pair across them is as strong as their own. So after the best are
    taken, each is given up if two others do better in its place.
    """
    heads, tails = (own << 8 | kinds[other] for own, other in ((starts, ends), (ends, starts)))  # a peak and a limb
    kept = _is_alone(heads) & _is_alone(tails)
    rivals = np.flatnonzero(~kept)[np.argsort(-weights[~kept], kind="stable")]
    pairs = list(zip(heads[rivals].tolist(), tails[rivals].tolist(), strict=True))
    weight = dict(zip(pairs, weights[rivals].tolist(), strict=True))
    partner: dict[int, int] = {}
    others: dict[int, list[int]] = {}
    for head, tail in pairs:
        others.setdefault(head, []).append(tail)
        others.setdefault(tail, []).append(head)
        if head not in partner and tail not in partner:
            partner[head], partner[tail] = tail, head
    for head, tail in pairs:
        if partner.get(head) != tail:
            continue
        for new_tail, new_head in product(others[head][:MAX_RIVALS], others[tail][:MAX_RIVALS]):
            if partner.get(new_head) == new_tail != tail or not (new_head in partner or new_tail in partner):
                lost = weight[head, tail] + (weight[new_head, new_tail] if new_head in partner else 0)
                if weight[head, new_tail] + weight[new_head, tail] > lost:
                    partner |= {head: new_tail, new_tail: head, tail: new_head, new_head: tail}
                    break
    kept[rivals] = [partner.get(head) == tail for head, tail in pairs]
    return kept


def _is_alone(keys: np.ndarray) -> np.ndarray:
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[group] == 1


def _group(
    kinds: list[int], peaks: list[float], starts: list[int], ends: list[int], affinities: list[float]
) -> list[list[int]]:
    """Each limb in turn joins two groups of peaks, unless the person would then have a joint twice."""
    owner = list(range(len(kinds)))
    members, has, scores = [[peak] for peak in owner], [1 << kind for kind in kinds], peaks.copy()
    for start, end, affinity in zip(starts, ends, affinities, strict=True):
        ours, theirs = owner[start], owner[end]
        if not has[ours] & has[theirs]:
            for peak in members[theirs]:
                owner[peak] = ours
            members[ours] += members[theirs]
            has[ours] |= has[theirs]
            scores[ours] += scores[theirs] + affinity
    whole = [each for each in set(owner) if MIN_JOINTS <= len(members[each]) <= scores[each] / MIN_SCORE]
    return [members[each] for each in sorted(whole, key=lambda each: -scores[each])]
