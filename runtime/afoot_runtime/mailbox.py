"""A bounded queue between threads, in which the newest message of a kind wins."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from itertools import count
from typing import Generic, TypeVar

MAX_WAITING = 512

Item = TypeVar("Item")


class Mailbox(Generic[Item]):
    def __init__(self, dropped: Callable[[Item], None]) -> None:
        self._dropped = dropped
        self._kept: list[Item] = []
        self._waiting: OrderedDict[Hashable, Item] = OrderedDict()
        self._arrival = threading.Condition()
        self._serials = count()

    def __len__(self) -> int:
        return len(self._kept) + len(self._waiting)

    def put(self, item: Item, key: Hashable = None) -> None:
        """It takes the place, in the line, of a waiting one with the same key. When too many wait, the oldest goes."""
        with self._arrival:
            if key in self._waiting:
                self._dropped(self._waiting[key])
            self._waiting[next(self._serials) if key is None else key] = item
            if len(self._waiting) > MAX_WAITING:
                self._dropped(self._waiting.popitem(last=False)[1])
            self._arrival.notify()

    def keep(self, item: Item) -> None:
        """For what must never be dropped. It goes before all else."""
        with self._arrival:
            self._kept.append(item)
            self._arrival.notify()

    def take(self, timeout_s: float) -> Item | None:
        with self._arrival:
            if not self._arrival.wait_for(self.__len__, timeout_s):
                return None
            return self._kept.pop(0) if self._kept else self._waiting.popitem(last=False)[1]

    def take_more(self, wanted: Callable[[Item], bool], most: int) -> list[Item]:
        """The first of those that are waiting now. It never waits for others."""
        with self._arrival:
            keys = [key for key, item in self._waiting.items() if wanted(item)][:most]
            return [self._waiting.pop(key) for key in keys]
