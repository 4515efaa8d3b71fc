"""What the students' README says of Binder, Colab and JupyterHub."""

import re
from urllib.parse import quote, urlencode

from cky_course.files import InputError
from cky_grader.release.exercises import INDEX
from cky_grader.syllabus import ANY_HUB

COLAB = "https://colab.research.google.com"
ON_COLAB = f"""
[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({COLAB}/github/{{name}})
On Colab, choose a notebook, and then *File ▸ Save a copy in Drive* before you begin.
"""
ON_A_HUB = """
On a JupyterHub that has this course's package, this link fetches the course, and later updates it.
Put your hub's address in place of `YOUR-HUB`.

```text
https://YOUR-HUB/hub/user-redirect/{path}
```
"""


def places_to_open(repo: str, hub: str) -> str:
    """Colab can open notebooks from GitHub alone. From elsewhere, students upload them."""
    if not re.fullmatch(r"https://[\w.:-]+/[\w./~%+-]+", repo):  # it goes into a shell command
        raise InputError(f"--repo needs a plain address, as in https://HOST/NAME, not {repo!r}")
    github = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repo)
    place = f"gh/{github[1]}" if github else f"git/{quote(repo, safe='')}"
    launch = f"v2/{place}/HEAD?urlpath=lab/tree/{INDEX}"
    binder = f"\n[![Open in Binder]({ANY_HUB}/badge_logo.svg)]({hub}/{launch})\n"
    if hub != ANY_HUB:
        binder += f"If that hub is full or down, [try any hub]({ANY_HUB}/{launch}).\n"
    colab = ON_COLAB.format(name=github[1]) if github else ""
    return binder + colab + ON_A_HUB.format(path=git_pull(repo))


def git_pull(repo: str) -> str:
    """nbgitpuller's page, relative to a student's server."""
    folder = repo.rstrip("/").rpartition("/")[2].removesuffix(".git")
    query = {"repo": repo, "targetpath": folder, "urlpath": f"lab/tree/{folder}/{INDEX}"}
    return f"git-pull?{urlencode(query)}"
