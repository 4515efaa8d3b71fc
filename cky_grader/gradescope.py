"""An autograder for Gradescope: making its zip, and being the program that it runs."""

import io
import json
import shlex
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from cky_course.files import InputError, write_text, write_texts
from cky_grader.classroom.grades import Grade, grade_for
from cky_grader.classroom.runs import fresh_seed, run_all
from cky_grader.classroom.submissions import Student, files_in
from cky_grader.notebook import check_ready, load_masters
from cky_grader.repository import files_under, student_files

SET_UP = """#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y bubblewrap python3-pip
# The image's own Python may be too old.
python3 -m pip install --target /opt/uv uv
UV_PYTHON_INSTALL_DIR=/opt/python /opt/uv/bin/uv venv --python 3.11 /opt/venv
cd /autograder/source/course
sed 's/^-e //' binder/requirements.txt | /opt/uv/bin/uv pip install --python /opt/venv -r -
for corpus in {corpora}; do
    CKY_COURSE_DATA=/opt/corpora /opt/venv/bin/cky-course data fetch "$corpus"
done
"""
RUN = """#!/usr/bin/env bash
# Gradescope starts this in /autograder.
export CKY_COURSE_DATA=${{CKY_COURSE_DATA:-/opt/corpora}} PATH=/opt/venv/bin:$PATH
exec python -m cky_grader.gradescope {arguments}
"""


def write_bundle(course: Path, assignment: str, out: Path, seed: int | None, sandbox: bool) -> None:
    masters = load_masters(course / "solutions")
    if assignment not in masters:
        raise InputError(f"there is no assignment {assignment!r}. Choose: {', '.join(masters)}")
    seed = fresh_seed() if seed is None else seed
    arguments = shlex.join([assignment, str(seed), "sandbox" if sandbox else "no-sandbox"])
    files = {f"course/{name}": data for name, data in student_files(course).items()}
    files |= files_under(course, "solutions")
    corpora = shlex.join(sorted(masters[assignment].corpora))
    files["setup.sh"] = SET_UP.format(corpora=corpora).encode()
    files["run_autograder"] = RUN.format(arguments=arguments).encode()
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_texts({out: bundle.getvalue()})


def autograde(root: Path, assignment: str, seed: int, sandbox: bool) -> dict[str, Any]:
    """Where the sandbox cannot start, no student code runs: the solutions are on this disk."""
    masters = load_masters(root / "source" / "solutions")
    try:
        check_ready({assignment: masters[assignment]}, sandbox)
    except InputError as error:
        return _ungraded(f"the autograder is not set up: {error}")
    files = [file for file in files_in(root / "submission") if file.is_notebook()]
    with tempfile.TemporaryDirectory() as store:
        runs = run_all(files, masters, Path(store), seed, sandbox, jobs=1)
    max_points = masters[assignment].max_points
    return results(grade_for(Student(""), assignment, list(runs.values()), max_points))


def results(grade: Grade) -> dict[str, Any]:
    if grade.score is None:
        return _ungraded(grade.run.result.problem)
    marks = grade.run.result.marks
    tests = [
        {"name": mark.question, "score": mark.points, "max_score": mark.max_points}
        | {"output": mark.feedback, "output_format": "html"}
        for mark in marks
    ]
    leaderboard = [
        {"name": mark.question, "value": mark.metric}
        for mark in marks
        if mark.metric is not None and mark.status != "flagged"
    ]
    print(*grade.notes, sep="\n")  # Gradescope shows this stream to the instructor alone
    output = f"{grade.run.file}: {grade.status}"
    return {"score": grade.score, "output": output, "tests": tests, "leaderboard": leaderboard}


def _ungraded(reason: str) -> dict[str, Any]:
    """Gradescope has no such status. Leaving out the score is the nearest thing to one."""
    return {"output": f"Could not be graded, which is not a zero: {reason}"}


if __name__ == "__main__":
    outcome = autograde(Path.cwd(), sys.argv[1], int(sys.argv[2]), sys.argv[3] != "no-sandbox")
    Path("results").mkdir(exist_ok=True)
    write_text("results/results.json", json.dumps(outcome, indent=1))
