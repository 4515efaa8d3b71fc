"""A copy of the course that can be published: only what is listed here goes into it."""

import hashlib
import json
import re
from pathlib import Path
from urllib.parse import quote

from cky_course.files import InputError, read_json, write_texts
from cky_grader.release import exercise_text, solution_paths

FOLDERS = ("cky_course", "cky_grader", "notebooks", "exercises/checks", "binder")
FILES = ("course.py", "pyproject.toml", "LICENSE", ".gitignore")
RECEIPT = ".cky-course-release.json"  # what was written, so that nothing else is ever replaced
FORMAT = 1
README = """# A course on syntactic parsing
{badge}
Lessons are in `notebooks/`, and the graded notebooks in `exercises/`. To open them on your own
machine, with Python 3.11 or later (on Windows, write `py` for `python3`):

```sh
python3 course.py
```

Binder ends a session after about ten idle minutes and keeps nothing, so **download your notebook**
often. The last cell of each exercise shows your points so far, and how to hand it in.

The course is under the [MIT licence](LICENSE). The corpora that it downloads keep their own.
"""


def student_files(course: Path, repo: str | None = None) -> dict[str, bytes]:
    # Made afresh, because someone may have typed answers into exercises/.
    files = {f"exercises/{p.name}": exercise_text(p).encode() for p in solution_paths(course)}
    for folder in FOLDERS:
        files |= files_under(course, folder)
    files |= {name: (course / name).read_bytes() for name in FILES}
    return files | {"README.md": README.format(badge=_badge(repo) if repo else "").encode()}


def files_under(course: Path, folder: str) -> dict[str, bytes]:
    """Without checkpoints and caches, or links, which could lead to a solution."""
    paths = {path.relative_to(course).as_posix(): path for path in (course / folder).rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not path.is_symlink() and not re.search(r"/(\.|__pycache__)", name)
    }


def write_repository(course: Path, target: Path, repo: str | None = None) -> None:
    files, earlier = student_files(course, repo), _earlier_release(target)
    for name in files.keys() | earlier.keys():
        path, harmless = target / name, (earlier.get(name), _checksum(files.get(name, b"")))
        if path.exists() and _checksum(path.read_bytes()) not in harmless:
            raise InputError(f"{path} was changed by hand. Move it, and run this again.")
    receipt = {"format": FORMAT, "files": {name: _checksum(data) for name, data in files.items()}}
    for name in files:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
    files[RECEIPT] = json.dumps(receipt, indent=1).encode()
    write_texts({target / name: data for name, data in files.items()})
    for name in earlier.keys() - files.keys():
        (target / name).unlink(missing_ok=True)
    for name in (name for name, data in files.items() if data.startswith(b"#!")):
        (target / name).chmod(0o755)


def _earlier_release(target: Path) -> dict[str, str]:
    if not (target / RECEIPT).exists():
        # Even a lone .git is refused: its history may hold the solutions.
        if target.exists() and any(target.iterdir()):
            raise InputError(f"{target} was not made by `release`. Name a new or empty folder.")
        return {}
    receipt = read_json(target / RECEIPT)
    if not isinstance(receipt, dict) or receipt.get("format") != FORMAT:
        raise InputError(f"{target / RECEIPT} is damaged, or from another version of cky-course")
    inside = target.resolve()
    files = receipt.get("files", {})
    return {name: files[name] for name in files if (inside / name).resolve().is_relative_to(inside)}


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _badge(repo: str) -> str:
    if not re.fullmatch(r"https://[\w.:-]+/\S+", repo):
        raise InputError(f"--repo needs a public address that starts https://, not {repo!r}")
    github = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repo)
    place = f"gh/{github[1]}" if github else f"git/{quote(repo, safe='')}"
    link = f"https://mybinder.org/v2/{place}/HEAD?urlpath=lab/tree/notebooks/index.ipynb"
    return f"\n[![Open in Binder](https://mybinder.org/badge_logo.svg)]({link})\n"
