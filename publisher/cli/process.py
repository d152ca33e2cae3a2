"""Settings for a command's own process. A program that calls the Python interface keeps its own."""

import atexit
import gc
import os
import sys

# glibc's M_TRIM_THRESHOLD, M_MMAP_MAX and M_ARENA_MAX.
_ALLOCATOR = {-1: 2**30, -4: 0, -8: 1}
_LIBRARIES = {
    "OPENBLAS_NUM_THREADS": "1",  # numpy would start threads that nothing here uses
    # On a virtual machine, huge pages take longer to get than they save in a few seconds.
    "NUMPY_MADVISE_HUGEPAGE": "0",
    "MIMALLOC_ALLOW_THP": "0",  # Arrow's allocator
}


def tune() -> None:
    gc.disable()  # a command is short and makes no garbage cycles to speak of, but many small objects to scan
    atexit.register(gc.freeze)  # or Python would scan them once more as it ends
    sys.setswitchinterval(0.0002)  # a thread that works on arrays needs Python's lock often, and only for a moment
    for name, value in _LIBRARIES.items():
        os.environ.setdefault(name, value)
    if sys.platform == "linux":
        import ctypes

        # By default the memory of each large array goes back to the system, and is cleared again for the next.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            for setting, amount in _ALLOCATOR.items():
                mallopt(setting, amount)
