"""Our grader beside nbgrader, on the same notebooks: `python -m tests.benchmarks.grading`.

Each is one new process that grades the class one notebook at a time, so start-up is counted.
With `--full`, one whole CKY submission is timed too, which needs MASC.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.grading.notebooks import ROOT
from tests.grading.submissions import FULL, NAME, edited, first, quick, quick_masters, save

CLASS = [quick(), edited(first("return tree")), quick("exercises")] * 2
OURS = """
import sys
from pathlib import Path
from cky_grader.notebook import check_ready, grade_notebook, load_masters
check_ready(masters := load_masters(Path("solutions")), sandbox=True)
for path in sorted(Path().glob(sys.argv[1])):
    print(sum(mark.points for mark in grade_notebook(path, masters).marks))
"""
THEIR_SCORES = """
from nbgrader.api import Gradebook
for s in sorted(Gradebook("sqlite:///gradebook.db").assignment_submissions("cky"),
                key=lambda s: s.student_id):
    print(s.score)
"""


def timed(folder: Path, *arguments: str) -> tuple[float, list[float]]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, [float(score) for score in done.stdout.split()]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        quick_masters(course := Path(name))
        save(quick(), course / "source" / "cky" / f"{NAME}.ipynb")
        for number, notebook in enumerate(CLASS):
            save(notebook, course / "submitted" / f"s{number}" / "cky" / f"{NAME}.ipynb")
        timed(course, "-m", "nbgrader", "generate_assignment", "cky")
        theirs, _ = timed(course, "-m", "nbgrader", "autograde", "cky")
        _, their_scores = timed(course, "-c", THEIR_SCORES)
        ours, our_scores = timed(course, "-c", OURS, "submitted/*/*/*.ipynb")
    print(f"{len(CLASS)} notebooks of {len(FULL)} questions")
    print(f"nbgrader autograde  {theirs:5.1f} s  {their_scores}")
    print(f"ours, sandboxed     {ours:5.1f} s  {our_scores}")
    print(f"{theirs / ours:.1f} times the throughput")
    if "--full" in sys.argv:
        seconds, [score] = timed(ROOT, "-c", OURS, f"solutions/{NAME}.ipynb")
        print(f"The whole CKY exercise, with MASC: {seconds:.0f} s, {score:g} points")


if __name__ == "__main__":
    main()
