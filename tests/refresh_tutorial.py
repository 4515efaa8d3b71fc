"""Run the tutorial, and store what it prints and draws: python -m tests.refresh_tutorial

A block of Python may be followed by a block of text, which is what it prints, and by a picture,
which is the value of its last line.
"""

import io
import re
from contextlib import redirect_stdout
from pathlib import Path

from cky_course import save_svg

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
STEP = re.compile(
    r"(?ms)^```python\n(?P<code>.*?)^```\n"
    r"(\n```text\n.*?^```\n)?"
    r"(?P<image>\n!\[[^\n]*\]\((?P<path>\S+)\)\n)?"
)


def save_on_white(picture, path):
    """So that it can be read on a dark page too."""
    save_svg(picture, path)
    svg = path.read_text("utf-8").replace('style="', 'style="background:white;', 1)
    path.write_text(svg, "utf-8", newline="\n")


def write_tutorial(folder):
    """Write the page with fresh output into the folder, and its pictures into images/ there."""
    (folder / "images").mkdir(exist_ok=True)
    names = {}

    def run(step):
        with redirect_stdout(io.StringIO()) as printed:
            if step["image"]:
                set_up, _, last_line = step["code"].rstrip().rpartition("\n")
                exec(set_up, names)
                save_on_white(eval(last_line, names), folder / step["path"])
            else:
                exec(step["code"], names)
        text = f"\n```text\n{printed.getvalue()}```\n" if printed.getvalue() else ""
        return f"```python\n{step['code']}```\n{text}{step['image'] or ''}"

    page = STEP.sub(run, TUTORIAL.read_text("utf-8"))
    (folder / TUTORIAL.name).write_text(page, "utf-8", newline="\n")


if __name__ == "__main__":
    write_tutorial(TUTORIAL.parent)
