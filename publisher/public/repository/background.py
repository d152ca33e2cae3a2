"""Work on a second core. Python's own work needs a process, since a thread would only wait for Python's lock."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
U = TypeVar("U")


@contextmanager
def in_background(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `work`, which must change nothing. The function that this yields waits for its result, and is called once.

    Where no process can safely be forked, or if that process gives no result, the work is done on that call. So an
    error is always raised by the caller's own process.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        yield work
        return
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as received, os.fdopen(writing, "wb") as sent:
        try:
            child = os.fork()
        except OSError:
            child = None
        if child == 0:
            received.close()
            _send(work, sent)
        sent.close()

        def result() -> T:
            try:
                found: T = pickle.load(received)
            except (EOFError, pickle.UnpicklingError):
                return work()
            return found

        try:
            yield result
        finally:
            if child:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def on_both_cores(work: Callable[[T], U], items: Sequence[T], *, from_size: int) -> list[U]:
    """Each item's result, in order. A second process takes half of them, if there are enough to pay for it."""
    if len(items) < from_size:
        return list(map(work, items))
    half = len(items) // 2
    with in_background(lambda: list(map(work, items[half:]))) as later:
        return [*map(work, items[:half]), *later()]


@contextmanager
def meanwhile(prepare: Callable[[], None]) -> Iterator[None]:
    """Work on arrays in a thread, beside the block. If that fails, the error is raised where its result is needed."""

    def attempt() -> None:
        with suppress(Exception):
            prepare()

    thread = threading.Thread(target=attempt)
    thread.start()
    try:
        yield
    finally:
        thread.join()


def _send(work: Callable[[], object], pipe: BinaryIO) -> NoReturn:
    try:
        pipe.write(pickle.dumps(work()))
        pipe.flush()
    finally:
        os._exit(0)  # with none of the cleaning up that belongs to the first process, such as closing its vault
