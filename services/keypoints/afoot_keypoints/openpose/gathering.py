"""Lets several cameras' tracking share one run of a network.

Whether tracking needs the network on a frame shows only once it is under way. So each frame gets a thread, which waits
if it asks; when all have asked or finished, the pictures that were asked about run as one batch.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, TypeVar

import numpy as np

from afoot_keypoints.backend import Result

Answer = TypeVar("Answer")


class Gathering(Generic[Answer]):
    def __init__(self, network: Callable[[Sequence[np.ndarray]], list[Answer]], most: int) -> None:
        self._network = network
        self._pool = ThreadPoolExecutor(most, "camera", self._enrol)
        self._events: SimpleQueue[tuple[np.ndarray, Future[Answer]] | None] = SimpleQueue()  # none: a job has finished
        self._thread = threading.local()

    def ask(self, image: np.ndarray) -> Answer:
        """The network's answer, worked out once however often a frame's tracking asks."""
        if getattr(self._thread, "image", None) is not image:
            if hasattr(self._thread, "enrolled"):
                self._events.put((image, answer := Future[Answer]()))
                self._thread.answer = answer.result()
            else:
                (self._thread.answer,) = self._network([image])
            self._thread.image = image
        return self._thread.answer

    def run(self, jobs: Sequence[Callable[[], Result]]) -> list[Future[Result]]:
        """At most `most` jobs. It returns when all are done. The network runs in the caller's thread."""
        outcomes = [self._pool.submit(job) for job in jobs]
        for outcome in outcomes:
            outcome.add_done_callback(lambda _: self._events.put(None))
        busy = len(jobs)
        while questions := [event for _ in range(busy) if (event := self._events.get())]:
            busy = len(questions)
            try:
                answers = self._network([image for image, _ in questions])
            except Exception as error:  # each job fails in its own thread, and none is left waiting
                for _, waiting in questions:
                    waiting.set_exception(error)
            else:
                for (_, waiting), answer in zip(questions, answers, strict=True):
                    waiting.set_result(answer)
        return outcomes

    def _enrol(self) -> None:
        self._thread.enrolled = True
