"""What a worker does to itself before any student code runs."""

import sys
from contextlib import suppress

MEMORY = 2 * 2**30  # as on Binder
LARGEST_FILE = 100_000_000
MOST_PROCESSES = 256


def limit(sandbox: bool) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: MEMORY, resource.RLIMIT_FSIZE: LARGEST_FILE}
        limits[resource.RLIMIT_CORE] = 0
        if sandbox:  # outside it, the user's other processes would count
            limits[resource.RLIMIT_NPROC] = MOST_PROCESSES
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # it is lower already, or this is macOS
                resource.setrlimit(kind, (limit, limit))
