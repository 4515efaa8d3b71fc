"""What a worker does to itself before any student code runs. It imports little, to start fast."""

import os
import sys
from contextlib import suppress
from typing import Any

MEMORY = 2 * 2**30  # as on Binder
ADDRESS_SPACE = 4 * MEMORY  # PyTorch's libraries alone map several GB
LARGEST_FILE = 100_000_000
MOST_PROCESSES = 256
# A chroot hides only files, so these calls fail there.
REFUSED_CALLS = [
    *("socket", "socketcall", "io_uring_setup"),  # the network
    *("setsid", "setpgid"),  # leaving the process group, by which everything is ended
    *("shmget", "msgget", "semget", "ipc", "mq_open"),  # these outlive their processes
    *("add_key", "request_key", "keyctl"),  # and so do these
]
SECCOMP_ALLOW = 0x7FFF0000
SECCOMP_REFUSE = 0x00050001  # with EPERM
PR_SET_PDEATHSIG = 1


def confine(settings: dict[str, Any]) -> None:
    """The settings are made by `process.Confined`."""
    if sys.platform == "linux":
        if jail := settings.get("jail"):
            _leave_a_guard()
            _refuse_calls()
            os.chroot(jail)
            os.chdir(os.environ["HOME"])
        if user := settings.get("user"):
            if not jail:
                os.chmod(".", 0o1777)  # noqa: PTH101  (bubblewrap made it for root)
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
    if any(os.access(path, os.R_OK) for path in settings.pop("secrets", [])):
        sys.exit("a private file can be read in the sandbox")
    _limit_resources(settings["sandbox"], settings["memory"])


def _limit_resources(sandbox: bool, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: ADDRESS_SPACE, resource.RLIMIT_FSIZE: LARGEST_FILE}
        limits[resource.RLIMIT_DATA] = memory  # unlike the address space, close to what is used
        limits[resource.RLIMIT_CORE] = 0
        if sandbox:  # outside it, the user's other processes would count
            limits[resource.RLIMIT_NPROC] = MOST_PROCESSES
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):  # it is lower already, or this is macOS
                resource.setrlimit(kind, (limit, limit))


def _leave_a_guard() -> None:
    """Fork. The parent stays root, and ends the process group when the child or the grader ends."""
    if sys.platform == "linux":
        import ctypes
        import signal

        if child := os.fork():
            try:
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
                os.waitpid(child, 0)
            finally:
                os.killpg(os.getpid(), signal.SIGKILL)


def _refuse_calls() -> None:
    """Loading the filter also stops set-user-ID programs from gaining anything."""
    import ctypes

    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(SECCOMP_ALLOW))
    numbers = [seccomp.seccomp_syscall_resolve_name(name.encode()) for name in REFUSED_CALLS]
    errors = [seccomp.seccomp_rule_add(rules, SECCOMP_REFUSE, number, 0) for number in numbers]
    if any(errors) or seccomp.seccomp_load(rules):
        sys.exit("this kernel refuses a seccomp filter")
