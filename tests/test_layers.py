"""Imports run one way, in the order of the table in docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import cky_course

PACKAGE = Path(cky_course.__file__).parent
PAGE = (PACKAGE.parent / "docs" / "architecture.md").read_text("utf-8")
LAYERS = [
    name for row in re.findall(r"(?m)^\| (`.*?) \|", PAGE) for name in re.findall(r"`(\w+)/?`", row)
]
HOMES = {
    n: h
    for h, n in re.findall(r"from \.(\S+) import (\w+)", (PACKAGE / "__init__.pyi").read_text())
}


def parts_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.ImportFrom(module="cky_course", names=names):
                homes = [HOMES.get(x.name, x.name) for x in names]
            case ast.ImportFrom(module=module) if module.startswith("cky_course."):
                homes = [module.removeprefix("cky_course.")]
            case ast.Attribute(value=ast.Name(id="cky_course" | "cky"), attr=name):
                homes = [HOMES[name]] if name in HOMES else []
            case _:
                homes = []
        yield from (home.partition(".")[0] for home in homes)


def test_each_part_imports_only_from_those_before_it():
    files = [p for p in PACKAGE.rglob("*.py") if p.parent != PACKAGE or p.name[0] != "_"]
    part_of = {path: Path(path.relative_to(PACKAGE).parts[0]).stem for path in files}
    assert sorted(LAYERS) == sorted({*part_of.values()})
    upward = [
        (path.name, other)
        for path, part in part_of.items()
        for other in parts_imported_by(path)
        if LAYERS.index(other) > LAYERS.index(part)
    ]
    assert not upward


def test_the_package_and_its_help_load_no_heavy_library():
    code = "import sys, cky_course.cli as c; c.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"numpy", b"numba", b"nltk", b"IPython"} & {*loaded.split()}
