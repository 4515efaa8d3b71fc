"""Time and peak memory of the notebooks: `python -m tests.benchmarks.notebooks [PATH...]`.

The kernel's start-up is counted. On Linux, put `taskset -c 0` first to use one core.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from cky_course.warm_up import warm_up
from tests.benchmarks.timing import best_seconds

ROOT = Path(__file__).parents[2]
PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"


def main(paths):
    warm_up()
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}})
        seconds = best_seconds(client.execute, 1)
        print(f"{path.stem:32} {seconds:5.1f} s {int(notebook.cells[-1].outputs[0].text):5} MB")


if __name__ == "__main__":
    every = [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]
    main([*map(Path, sys.argv[1:])] or every)
