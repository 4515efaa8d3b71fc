"""Using several cores. The kernels release Python's lock, so threads can share one grammar."""

import warnings
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_batches(
    function: Callable[[list[Task]], list[Result]], tasks: list[Task], jobs: int, size: int
) -> Iterator[Result]:
    """The result of each task, in order, from a function that takes `size` of them at a time."""
    batches = (tasks[first : first + size] for first in range(0, len(tasks), size))
    if jobs == 1:
        return chain.from_iterable(map(function, batches))
    from joblib import Parallel, delayed

    # A reader that stops early, such as `head`, is no cause for advice on wasted work.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    run = Parallel(jobs, prefer="threads", return_as="generator")
    return chain.from_iterable(run(map(delayed(function), batches)))
