"""Seeded changes to good input, which mostly leave it well formed."""

import copy
import os

ROUNDS = int(os.environ.get("AFOOT_FUZZ", "1"))  # more, for a longer search than the suite has time for
NUMBERS = (
    0,
    -1,
    1,
    0.5,
    1e-320,
    999_999,
    -999_999,
    9.9e9,
    1e39,
    1e300,
    -1e300,
    2**63,
    10**30,
    float("nan"),
    float("inf"),
)
TEXTS = "", " ", "zz", "-1", "é\0\n", "%s{}'\"", "room", "alerts", "x" * 3000


def mutated(tree, random):
    """A copy of a JSON tree with one to three of its values changed."""
    tree = copy.deepcopy(tree)
    for _ in range(random.randint(1, 3)):
        holder, key = None, None
        node = tree
        while isinstance(node, dict | list) and node and (holder is None or random.random() < 0.85):
            holder, key = node, random.choice(list(node) if isinstance(node, dict) else range(len(node)))
            node = holder[key]
        if holder is not None and random.random() < 0.1:
            del holder[key]
        elif holder is not None:
            holder[key] = copy.deepcopy(random.choice(_odd(node) if random.random() < 0.9 else _odd(None)))
    return tree


def _odd(value):
    match value:
        case bool():
            return [not value]
        case int() | float():
            return (*NUMBERS, None, value + 7, value - 7)
        case str():
            return (*TEXTS, None)
        case list():
            return [], value[:1], value[1:], value[::-1], value * 2, value * 40, [None] * len(value)
        case dict():
            return {}, None, value | {"other": 1}
    return (*NUMBERS, *TEXTS, [], {}, [[0, 0, 0]], [[0, 0, 0]] * 18, [[1e300, 0, -1e300]] * 18, True)
