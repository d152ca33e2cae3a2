"""Settings for a command's own process. A program that calls the Python interface keeps its own."""

import atexit
import ctypes
import gc
import os
import sys
from pathlib import Path
from threading import Thread

_LIBRARIES = {
    "OPENBLAS_NUM_THREADS": "1",  # numpy would start threads that nothing here uses
    # On a virtual machine, huge pages take longer to get than they save in a few seconds.
    "NUMPY_MADVISE_HUGEPAGE": "0",
    "MIMALLOC_ALLOW_THP": "0",  # Arrow's allocator
    "PYDANTIC_DISABLE_PLUGINS": "__all__",  # they are slow to look for, and would be shown the vault's documents
}
# glibc's M_TRIM_THRESHOLD, M_MMAP_MAX and M_ARENA_MAX. By default the memory of each large array goes back to the
# system, and is cleared again for the next.
_ALLOCATOR = {-1: 2**30, -4: 0, -8: 1}
_MOST_ROOM = 400 * 2**20


def tune() -> None:
    gc.disable()  # a command is short and makes no garbage cycles to speak of, but many small objects to scan
    atexit.register(gc.freeze)  # or Python would scan them once more as it ends
    sys.setswitchinterval(0.001)  # a thread that works on arrays needs Python's lock often, and only for a moment
    for name, value in _LIBRARIES.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for setting, amount in _ALLOCATOR.items():
            mallopt(setting, amount)


def make_room_for(export: Path) -> None:
    """Have the system hand over memory for the arrays now, on the second core, while the first loads the libraries."""
    if sys.platform != "linux" or not os.path.isfile(export):  # noqa: PTH113 - a bad path is for the reader to report
        return
    size, libc = min(2 * export.stat().st_size, _MOST_ROOM), ctypes.CDLL(None)
    libc.malloc.restype = ctypes.c_void_p

    def use_once() -> None:
        if room := ctypes.c_void_p(libc.malloc(size)):
            ctypes.memset(room, 0, size)
            libc.free(room)

    Thread(target=use_once).start()
